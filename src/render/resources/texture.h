#pragma once

#include <array>
#include <map>

#include "gpu/gl/capabilities.h"
#include "gpu/gl/handle.h"
#include "render/resources/texels.h"

namespace glshot {

int mipmapLevels(int longestSide);

// Decoded texels that become a GL texture when a sampler first needs them. From then on it belongs to the GL threads.
class Texture {
 public:
  explicit Texture(Texels texels);

  // The GL texture for a sampler of `target`, which must suit the shape. `mipmaps` is the same at each call.
  GLuint objectFor(GLenum target, bool mipmaps, const gl::Capabilities& driver, const Location& where);

  // Gives a flat texture that is sampled new texels of the same form.
  void replace(const Image& layer);

  [[nodiscard]] bool isSampled() const { return !uploaded_.empty(); }
  [[nodiscard]] PixelFormat format() const { return texels_.format; }
  [[nodiscard]] TextureSource::Shape shape() const { return texels_.shape; }
  [[nodiscard]] std::array<int, 3> extent() const { return extent_; }
  [[nodiscard]] size_t bytes() const { return bytes_; }

 private:
  struct Uploaded {
    gl::Texture object;
    bool hasMipmaps = false;
  };

  void checkLimits(GLenum target, const gl::Capabilities& driver, const Location& where) const;
  [[nodiscard]] gl::Texture upload(GLenum target, bool mipmaps) const;

  Texels texels_;
  std::array<int, 3> extent_;
  size_t bytes_;
  std::map<GLenum, Uploaded> uploaded_;  // layers can serve as a 3D texture and as an array
};

}  // namespace glshot
