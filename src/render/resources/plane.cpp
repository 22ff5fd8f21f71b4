#include "render/resources/plane.h"

#include "render/resources/texture.h"

namespace glshot {

Plane::Plane(const PlaneSpec& spec) : spec_(spec) {
  const auto [width, height] = spec.size;
  if (spec.samples == 1 || spec.read) texture_ = allocateTexture();
  if (spec.samples == 1) {
    if (spec.feedback) frozen_ = allocateTexture();
  } else if (spec.samplesAsTexture) {
    samplesTexture_ = gl::Texture::create();
    GL(glBindTexture, GL_TEXTURE_2D_MULTISAMPLE, samplesTexture_.get());
    // Fixed sample positions, so that it can be drawn on together with a renderbuffer.
    GL(glTexStorage2DMultisample, GL_TEXTURE_2D_MULTISAMPLE, spec.samples, spec.format, width, height, GL_TRUE);
  } else {
    for (int face = 0; face < faceCount(); ++face) {
      GL(glBindRenderbuffer, GL_RENDERBUFFER, samples_.emplace_back(gl::Renderbuffer::create()).get());
      GL(glRenderbufferStorageMultisample, GL_RENDERBUFFER, spec.samples, spec.format, width, height);
    }
  }
}

gl::Texture Plane::allocateTexture() const {
  const auto [width, height] = spec_.size;
  gl::Texture texture = gl::Texture::create();
  GL(glBindTexture, textureTarget(), texture.get());
  GL(glTexStorage2D, textureTarget(), spec_.mipmaps ? mipmapLevels(std::max(width, height)) : 1, spec_.format, width,
     height);
  return texture;
}

GLenum Plane::ownAttachment() const {
  return spec_.format == GL_DEPTH24_STENCIL8 ? GL_DEPTH_STENCIL_ATTACHMENT : GL_COLOR_ATTACHMENT0;
}

void Plane::attachTexture(GLenum binding, GLenum attachment, const gl::Texture& texture, int face) const {
  GL(glFramebufferTexture2D, binding, attachment, spec_.cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face : GL_TEXTURE_2D,
     texture.get(), 0);
}

void Plane::attachSamples(GLenum binding, GLenum attachment, int face) const {
  if (samplesTexture_) {
    GL(glFramebufferTexture2D, binding, attachment, GL_TEXTURE_2D_MULTISAMPLE, samplesTexture_.get(), 0);
  } else {
    GL(glFramebufferRenderbuffer, binding, attachment, GL_RENDERBUFFER, samples_[face].get());
  }
}

void Plane::attachForDrawing(GLenum attachment, int face) {
  spec_.samples > 1 ? attachSamples(GL_DRAW_FRAMEBUFFER, attachment, face)
                    : attachTexture(GL_DRAW_FRAMEBUFFER, attachment, texture_, face);
  unsettled_.set(face);
}

void Plane::copyToTexture(int face) const {
  GL(glBindFramebuffer, GL_READ_FRAMEBUFFER, source_.get());
  spec_.samples > 1 ? attachSamples(GL_READ_FRAMEBUFFER, ownAttachment(), face)
                    : attachTexture(GL_READ_FRAMEBUFFER, ownAttachment(), frozen_, face);
  GL(glBindFramebuffer, GL_DRAW_FRAMEBUFFER, destination_.get());
  attachTexture(GL_DRAW_FRAMEBUFFER, ownAttachment(), texture_, face);
  const auto [width, height] = spec_.size;
  const GLbitfield parts =
      ownAttachment() == GL_COLOR_ATTACHMENT0 ? GL_COLOR_BUFFER_BIT : GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT;
  GL(glBlitFramebuffer, 0, 0, width, height, 0, 0, width, height, parts, GL_NEAREST);
}

void Plane::settle() {
  if (unsettled_.none()) return;
  for (int face = 0; face < faceCount(); ++face) {
    if (spec_.samples > 1 && unsettled_[face]) copyToTexture(face);
  }
  if (spec_.mipmaps) {
    GL(glBindTexture, textureTarget(), texture_.get());
    GL(glGenerateMipmap, textureTarget());
  }
  unsettled_.reset();
}

void Plane::freeze(Faces replaced) {
  // With multisampling, draws do not touch the texture anyway.
  if (!frozen_) return;
  std::swap(texture_, frozen_);
  for (int face = 0; face < faceCount(); ++face) {
    if (!replaced[face]) copyToTexture(face);
  }
}

GLuint Plane::texture(bool frozen) const { return frozen && frozen_ ? frozen_.get() : texture_.get(); }

void Plane::bindForReading(int face) {
  settle();
  GL(glBindFramebuffer, GL_READ_FRAMEBUFFER, source_.get());
  attachTexture(GL_READ_FRAMEBUFFER, ownAttachment(), texture_, face);
}

}  // namespace glshot
