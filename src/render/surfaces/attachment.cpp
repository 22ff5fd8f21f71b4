#include "render/surfaces/attachment.h"

#include <cassert>

#include "render/resources/texture.h"

namespace glshot {

Attachment::Attachment(const AttachmentSpec& spec) : spec_(spec) {
  const auto [width, height] = spec.size;
  if (spec.samples == 1 || spec.read) texture_ = allocateTexture();
  if (spec.samples == 1) {
    if (spec.feedback) frozen_ = allocateTexture();
  } else if (spec.samplesAsTexture) {
    samplesTexture_ = allocateSamples();
    GL(glGetTexLevelParameteriv, GL_TEXTURE_2D_MULTISAMPLE, 0, GL_TEXTURE_SAMPLES, &samplesInTexture_);
    if (spec.feedback) samplesSetAside_ = allocateSamples();
  } else {
    for (int face = 0; face < faceCount(); ++face) {
      GL(glBindRenderbuffer, GL_RENDERBUFFER, samples_.emplace_back(gl::Renderbuffer::create()).get());
      GL(glRenderbufferStorageMultisample, GL_RENDERBUFFER, spec.samples, spec.format, width, height);
    }
  }
  if (spec.resolvesFlat) {
    flat_ = gl::Renderbuffer::create();
    GL(glBindRenderbuffer, GL_RENDERBUFFER, flat_.get());
    GL(glRenderbufferStorage, GL_RENDERBUFFER, spec.format, width, height);
  }
}

gl::Texture Attachment::allocateTexture() const {
  const auto [width, height] = spec_.size;
  gl::Texture texture = gl::Texture::create();
  GL(glBindTexture, textureTarget(), texture.get());
  GL(glTexStorage2D, textureTarget(), spec_.mipmaps ? mipmapLevels(std::max(width, height)) : 1, spec_.format, width,
     height);
  if (spec_.format == GL_DEPTH24_STENCIL8) {
    // Depth is red alone, where desktop OpenGL would make it grey.
    GL(glTexParameteri, textureTarget(), GL_TEXTURE_SWIZZLE_G, GL_ZERO);
    GL(glTexParameteri, textureTarget(), GL_TEXTURE_SWIZZLE_B, GL_ZERO);
  }
  return texture;
}

gl::Texture Attachment::allocateSamples() const {
  gl::Texture texture = gl::Texture::create();
  GL(glBindTexture, GL_TEXTURE_2D_MULTISAMPLE, texture.get());
  // Fixed sample positions, so that it can be drawn on together with a renderbuffer.
  GL(glTexStorage2DMultisample, GL_TEXTURE_2D_MULTISAMPLE, spec_.samples, spec_.format, spec_.size.width,
     spec_.size.height, GL_TRUE);
  return texture;
}

GLenum Attachment::ownPoint() const {
  return spec_.format == GL_DEPTH24_STENCIL8 ? GL_DEPTH_STENCIL_ATTACHMENT : GL_COLOR_ATTACHMENT0;
}

void Attachment::attachTexture(GLenum binding, GLenum point, const gl::Texture& texture, int face) const {
  GL(glFramebufferTexture2D, binding, point, spec_.cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face : GL_TEXTURE_2D,
     texture.get(), 0);
}

void Attachment::attachSamples(GLenum binding, GLenum point, int face) const {
  if (samplesTexture_) {
    GL(glFramebufferTexture2D, binding, point, GL_TEXTURE_2D_MULTISAMPLE, samplesTexture_.get(), 0);
  } else {
    GL(glFramebufferRenderbuffer, binding, point, GL_RENDERBUFFER, samples_[face].get());
  }
}

void Attachment::attachForDrawing(GLenum point, int face) {
  spec_.samples > 1 ? attachSamples(GL_DRAW_FRAMEBUFFER, point, face)
                    : attachTexture(GL_DRAW_FRAMEBUFFER, point, texture_, face);
  unsettled_.set(face);
}

void Attachment::copyToTexture(int face) const {
  GL(glBindFramebuffer, GL_READ_FRAMEBUFFER, source_.get());
  spec_.samples > 1 ? attachSamples(GL_READ_FRAMEBUFFER, ownPoint(), face)
                    : attachTexture(GL_READ_FRAMEBUFFER, ownPoint(), frozen_, face);
  GL(glBindFramebuffer, GL_DRAW_FRAMEBUFFER, destination_.get());
  if (flat_) {
    GL(glFramebufferRenderbuffer, GL_DRAW_FRAMEBUFFER, ownPoint(), GL_RENDERBUFFER, flat_.get());
    blit();
    GL(glFramebufferRenderbuffer, GL_READ_FRAMEBUFFER, ownPoint(), GL_RENDERBUFFER, flat_.get());
  }
  attachTexture(GL_DRAW_FRAMEBUFFER, ownPoint(), texture_, face);
  blit();
}

void Attachment::blit() const {
  const auto [width, height] = spec_.size;
  const GLbitfield parts =
      ownPoint() == GL_COLOR_ATTACHMENT0 ? GL_COLOR_BUFFER_BIT : GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT;
  GL(glBlitFramebuffer, 0, 0, width, height, 0, 0, width, height, parts, GL_NEAREST);
}

void Attachment::settle() {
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

void Attachment::freeze(Faces replaced) {
  // With multisampling, draws do not touch the texture anyway.
  if (!frozen_) return;
  std::swap(texture_, frozen_);
  for (int face = 0; face < faceCount(); ++face) {
    if (!replaced[face]) copyToTexture(face);
  }
}

GLuint Attachment::setAside() {
  assert(spec_.feedback);
  if (samplesTexture_) {
    std::swap(samplesTexture_, samplesSetAside_);
    return samplesSetAside_.get();
  }
  settle();
  freeze(Faces().set());
  return texture(true);
}

GLuint Attachment::texture(bool frozen) const { return frozen && frozen_ ? frozen_.get() : texture_.get(); }

void Attachment::bindForReading(int face) {
  settle();
  GL(glBindFramebuffer, GL_READ_FRAMEBUFFER, source_.get());
  attachTexture(GL_READ_FRAMEBUFFER, ownPoint(), texture_, face);
}

}  // namespace glshot
