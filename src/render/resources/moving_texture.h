#pragma once

#include "media/read_ahead.h"
#include "render/resources/texture.h"

namespace glshot {

// A texture that is kept at the current frame of its clip.
class MovingTexture {
 public:
  // Decodes the frame at the scene's time `seconds`, and needs no context for it.
  MovingTexture(const TextureSource& source, double seconds);

  Texture& texture() { return texture_; }

  // On a GL thread. The frame for `nextSeconds` is decoded while this one is drawn.
  void show(double seconds, std::optional<double> nextSeconds);

 private:
  Image prepare(Image frame);
  Texels firstTexels();

  const TextureSource& source_;
  const Playback& playback_;
  std::optional<PixelFormat> format_;  // which the first frame decides, unless the source does
  ReadAhead reader_;
  int64_t shown_;
  Texture texture_;
};

}  // namespace glshot
