#pragma once

#include "base/atomic_file.h"
#include "image/encode.h"

namespace glshot {

// Writes an animated PNG or WebP that loops, a frame at a time. The file appears whole or not at all.
class AnimationWriter {
 public:
  struct Settings {
    Path path;
    ImageFormat format = ImageFormat::Png;
    Size size;
    int frames = 0;
    double fps = 60;
    Tags tags;
  };

  explicit AnimationWriter(Settings settings);

  // A file of the animation's format and size, as encodeImage makes it with no tags. PNGs must agree in having alpha.
  void add(std::string_view still);
  void finish();

 private:
  void addPng(std::string_view still);
  void addWebp(std::string_view still);
  void finishWebp();

  Settings settings_;
  AtomicFile file_;
  int added_ = 0;
  uint32_t pngSequence_ = 0;
};

}  // namespace glshot
