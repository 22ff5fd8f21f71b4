#pragma once

#include <memory>

#include "image/codecs/frames.h"
#include "image/decode.h"

// Animated GIF, PNG and WebP, as a browser shows them.
namespace glshot {

// Null for a still, and for a file of any other kind. Bad input if only its animation is damaged.
// `name` is for messages.
std::shared_ptr<const StoredFrames> findAnimation(const Path& path, const Path& name);

// Holds one picture, however long the animation.
class AnimationReader {
 public:
  AnimationReader(std::shared_ptr<const StoredFrames> animation, const Path& path, Path name, ColorHandling colors);

  // RGBA. Any frame can be had, and the next one is the quickest.
  Image read(size_t index);

 private:
  void drawNext();

  std::shared_ptr<const StoredFrames> animation_;
  FileWindow file_;
  Path name_;
  ColorHandling colors_;
  size_t next_ = 0;
  Image canvas_;  // holds the frame before `next_`; without pixels, it is transparent
  Image before_;  // the canvas before that frame, if it asks for it back
};

}  // namespace glshot
