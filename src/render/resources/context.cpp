#include "render/resources/context.h"

#include <EGL/egl.h>

#include "render/resources/gl_enums.h"

namespace glshot {

Context::Context(bool isSoftware) : software(isSoftware), driver(gl::Capabilities::query()) {
  GL(glDisable, GL_DITHER);
  // The default of 4 would skew the rows of an odd-sized texture.
  GL(glPixelStorei, GL_UNPACK_ALIGNMENT, 1);
}

void Context::throwIfReset() const {
  if (driver.version >= 320 || !driver.has("GL_EXT_robustness")) return;
  static const auto kStatus =
      reinterpret_cast<PFNGLGETGRAPHICSRESETSTATUSEXTPROC>(eglGetProcAddress("glGetGraphicsResetStatusEXT"));
  if (gl::call<true>("glGetGraphicsResetStatusEXT", kStatus) != GL_NO_ERROR) throw ContextLost();
}

void Context::requireMaskOfEachTarget(const Location& where) const {
  if (driver.version >= 320) return;
  driver.requireExtension("GL_OES_draw_buffers_indexed",
                          "an output with fewer channels than its target, beside other targets,", where);
}

void Context::maskTarget(int location, const ColorMask& mask) const {
  static const auto kMask = reinterpret_cast<PFNGLCOLORMASKIPROC>(
      eglGetProcAddress(driver.version >= 320 ? "glColorMaski" : "glColorMaskiOES"));
  gl::call<true>("glColorMaski", kMask, location, mask[0], mask[1], mask[2], mask[3]);
}

GLuint Context::samplerFor(const Sampling& sampling) {
  gl::Sampler& sampler = samplers_[sampling];
  if (sampler) return sampler.get();
  sampler = gl::Sampler::create();
  const auto set = [&](GLenum name, GLenum value) { GL(glSamplerParameteri, sampler.get(), name, value); };
  set(GL_TEXTURE_MIN_FILTER, toGl(sampling.min));
  set(GL_TEXTURE_MAG_FILTER, toGl(sampling.mag));
  set(GL_TEXTURE_WRAP_S, toGl(sampling.wrap[0]));
  set(GL_TEXTURE_WRAP_T, toGl(sampling.wrap[1]));
  set(GL_TEXTURE_WRAP_R, toGl(sampling.wrap[2]));
  if (sampling.compare) {
    set(GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    set(GL_TEXTURE_COMPARE_FUNC, toGl(*sampling.compare));
  }
  return sampler.get();
}

}  // namespace glshot
