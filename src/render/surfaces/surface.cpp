#include "render/surfaces/surface.h"

#include <cmath>

namespace glshot {
namespace {

SurfaceSpec checked(SurfaceSpec spec, const gl::Capabilities& driver) {
  const AttachmentSpec& color = spec.color;
  // Past its limit the driver reports nothing, and draws a part of the picture.
  driver.requireAtMost(std::max(color.size.width, color.size.height),
                       color.cube ? std::min(driver.cubeSize, driver.surfaceSize) : driver.surfaceSize,
                       "the longer side of " + spec.name, spec.where);
  if (color.format == GL_RGBA16_EXT) {
    driver.requireExtension("GL_EXT_texture_norm16", "a 16-bit output", spec.where);
  } else if (color.format == GL_RGB16F) {
    driver.requireExtension("GL_EXT_color_buffer_half_float", "drawing on rgb16f", spec.where);
    if (color.mipmaps) throw badInput(spec.where, R"(mipmaps cannot be made of an "rgb16f" target; use "rgba16f")");
  } else if (spec.format.isFloat()) {
    requireRenderableFloats(spec.format, "drawing on " + spec.format.name(), driver, spec.where);
  }
  if (color.samplesAsTexture) driver.requireVersion(310, "writing a multisampled target", spec.where);
  if (color.samples > 1) {
    driver.requireAtMost(color.samples, std::min(mostSamples(color), mostSamples(spec.depth.value_or(color))),
                         "the number of samples of " + spec.name, spec.where);
    spec.color.resolvesFlat = color.cube && driver.has(gl::Quirk::CubeResolveShifts);
  }
  return spec;
}

}  // namespace

int mostSamples(const AttachmentSpec& attachment) {
  GLint most = 1;
  GL(glGetInternalformativ, attachment.samplesAsTexture ? GL_TEXTURE_2D_MULTISAMPLE : GL_RENDERBUFFER,
     attachment.format, GL_SAMPLES, 1, &most);
  return most;
}

bool hasRenderableFloats(Storage storage, const gl::Capabilities& driver) {
  return driver.version >= 320 || driver.has("GL_EXT_color_buffer_float") ||
         (storage == Storage::Half && driver.has("GL_EXT_color_buffer_half_float"));
}

void requireRenderableFloats(PixelFormat format, std::string_view feature, const gl::Capabilities& driver,
                             const Location& where) {
  if (!hasRenderableFloats(format.storage, driver))
    driver.requireExtension("GL_EXT_color_buffer_float", feature, where);
}

gl::Scalar scalarOf(PixelFormat format) {
  if (!format.isInteger()) return gl::Scalar::Float;
  const bool isSigned =
      format.storage == Storage::Int8 || format.storage == Storage::Int16 || format.storage == Storage::Int32;
  return isSigned ? gl::Scalar::Int : gl::Scalar::UInt;
}

Surface::Surface(SurfaceSpec wanted, const gl::Capabilities& driver)
    : spec(checked(std::move(wanted), driver)), color(spec.color) {
  if (spec.depth) depth.emplace(*spec.depth);
  bind(0);
  // A failed allocation need not set an error.
  const GLenum status = GL(glCheckFramebufferStatus, GL_DRAW_FRAMEBUFFER);
  gl::throwIfError(fmt::format("making {} ({}x{})", spec.name, spec.color.size.width, spec.color.size.height));
  if (status != GL_FRAMEBUFFER_COMPLETE) {
    throw environmentFailure(spec.where, "{} cannot make {} of {}x{} {} ({}); it may lack the memory", driver.renderer,
                             spec.name, spec.color.size.width, spec.color.size.height, spec.format.name(),
                             gl::constantName(status));
  }
}

void Surface::bind(int face) {
  GL(glBindFramebuffer, GL_DRAW_FRAMEBUFFER, framebuffer_.get());
  color.attachForDrawing(GL_COLOR_ATTACHMENT0, face);
  if (depth) depth->attachForDrawing(GL_DEPTH_STENCIL_ATTACHMENT, face);
}

void Surface::fill(const Color& value) {
  for (int face = 0; face < color.faceCount(); ++face) {
    bind(face);
    clearAttachment(0, value);
    fillDepth(face);
  }
}

void Surface::fillDepth(int face) {
  if (!depth) return;
  bind(face);
  GL(glClearBufferfi, GL_DEPTH_STENCIL, 0, 1, 0);
}

void Surface::clearAttachment(int drawBuffer, const Color& value) const {
  std::array<GLfloat, 4> floats{};
  std::array<GLint, 4> integers{};
  for (size_t channel = 0; channel < 4; ++channel) {
    floats[channel] = static_cast<GLfloat>(value[channel]);
    integers[channel] = static_cast<GLint>(std::lround(value[channel]));
  }
  switch (scalarOf(spec.format)) {
    case gl::Scalar::Int: return GL(glClearBufferiv, GL_COLOR, drawBuffer, integers.data());
    case gl::Scalar::UInt:
      return GL(glClearBufferuiv, GL_COLOR, drawBuffer, reinterpret_cast<const GLuint*>(integers.data()));
    default: return GL(glClearBufferfv, GL_COLOR, drawBuffer, floats.data());
  }
}

}  // namespace glshot
