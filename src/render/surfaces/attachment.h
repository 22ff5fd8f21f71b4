#pragma once

#include <bitset>
#include <vector>

#include "base/geometry.h"
#include "gpu/gl/handle.h"

namespace glshot {

using Faces = std::bitset<6>;

struct AttachmentSpec {
  Size size;
  GLenum format = GL_RGBA8;
  int samples = 1;
  bool cube = false;
  bool read = true;  // it is sampled or read back
  bool mipmaps = false;
  bool feedback = false;          // a pass samples it while drawing on it
  bool samplesAsTexture = false;  // a shader reads the single samples
  bool resolvesFlat = false;      // the samples reach a cube's face by way of a flat buffer
};

// The memory of a surface's colour, or of its depth and stencil. Draws go to the multisampled storage if there is
// one, and shaders read a plain texture.
class Attachment {
 public:
  explicit Attachment(const AttachmentSpec& spec);

  // Attaches it to the bound draw framebuffer, and takes it to be changed.
  void attachForDrawing(GLenum point, int face);

  // Brings the texture up to date with what was drawn.
  void settle();

  // Sets the present content aside for sampling, before a pass that also draws here. Faces in `replaced` are about to
  // be overwritten, so they are not copied back.
  void freeze(Faces replaced);

  // For a pass that makes all of the content anew from the old, which it finds in the texture that this returns. That
  // has the single samples only with `samplesAsTexture`. Needs `feedback`, and must be attached again afterwards.
  GLuint setAside();

  // `frozen`: as it was when freeze was last called.
  [[nodiscard]] GLuint texture(bool frozen = false) const;
  [[nodiscard]] GLuint multisampledTexture() const { return samplesTexture_.get(); }
  // The driver may have given more than was asked for.
  [[nodiscard]] int samplesInTexture() const { return samplesInTexture_; }
  [[nodiscard]] GLenum textureTarget() const { return spec_.cube ? GL_TEXTURE_CUBE_MAP : GL_TEXTURE_2D; }
  [[nodiscard]] int faceCount() const { return spec_.cube ? 6 : 1; }
  [[nodiscard]] const AttachmentSpec& spec() const { return spec_; }

  // Makes the settled texture the source of glReadPixels.
  void bindForReading(int face);

 private:
  [[nodiscard]] gl::Texture allocateTexture() const;
  [[nodiscard]] gl::Texture allocateSamples() const;
  [[nodiscard]] GLenum ownPoint() const;
  void attachTexture(GLenum binding, GLenum point, const gl::Texture& texture, int face) const;
  void attachSamples(GLenum binding, GLenum point, int face) const;
  void copyToTexture(int face) const;
  void blit() const;

  AttachmentSpec spec_;
  gl::Texture texture_;
  gl::Texture frozen_;
  std::vector<gl::Renderbuffer> samples_;  // by face
  gl::Texture samplesTexture_;             // in their place
  gl::Texture samplesSetAside_;
  gl::Renderbuffer flat_;
  int samplesInTexture_ = 0;
  gl::Framebuffer source_ = gl::Framebuffer::create();
  gl::Framebuffer destination_ = gl::Framebuffer::create();
  Faces unsettled_;
};

}  // namespace glshot
