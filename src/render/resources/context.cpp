#include "render/resources/context.h"

#include "gpu/egl/devices.h"
#include "render/resources/gl_enums.h"

namespace glshot {
namespace {

PFNGLGETGRAPHICSRESETSTATUSPROC resetStatusOf(const gl::Capabilities& driver) {
  const bool isCore = driver.isDesktop() ? driver.desktopVersion >= 450 : driver.version >= 320;
  const char* name = isCore                            ? "glGetGraphicsResetStatus"
                     : driver.has("GL_EXT_robustness") ? "glGetGraphicsResetStatusEXT"
                     : driver.has("GL_ARB_robustness") ? "glGetGraphicsResetStatusARB"
                     : driver.has("GL_KHR_robustness") ? "glGetGraphicsResetStatusKHR"
                                                       : nullptr;
  return name != nullptr ? eglFunction<PFNGLGETGRAPHICSRESETSTATUSPROC>(name) : nullptr;
}

// Before ES 3.2, what that version adds goes by an extension's name.
template <typename Function>
Function es32Function(const gl::Capabilities& driver, const std::string& name, const char* suffix) {
  return eglFunction<Function>((driver.version >= 320 || driver.isDesktop() ? name : name + suffix).c_str());
}

}  // namespace

Context::Context(bool isSoftware)
    : software(isSoftware), driver(gl::Capabilities::query()), resetStatus_(resetStatusOf(driver)) {
  GL(glDisable, GL_DITHER);
  // The default of 4 would skew the rows of an odd-sized texture.
  GL(glPixelStorei, GL_UNPACK_ALIGNMENT, 1);
  if (!driver.isDesktop()) return;
  // OpenGL ES has these always on.
  for (const GLenum feature : {gl::kPointSprite, gl::kSeamlessCubeMaps, GLenum{GL_FRAMEBUFFER_SRGB_EXT}})
    GL(glEnable, feature);
}

void Context::throwIfReset() const {
  if (resetStatus_ && gl::call<true>("glGetGraphicsResetStatus", resetStatus_) != GL_NO_ERROR) throw ContextLost();
}

void Context::setPatchSize(int vertices) const {
  gl::call<true>("glPatchParameteri", es32Function<PFNGLPATCHPARAMETERIPROC>(driver, "glPatchParameteri", "EXT"),
                 GL_PATCH_VERTICES, vertices);
}

void Context::requireMaskOfEachTarget(const Location& where) const {
  if (driver.version >= 320) return;
  driver.requireExtension("GL_OES_draw_buffers_indexed",
                          "an output with fewer channels than its target, beside other targets,", where);
}

void Context::maskTarget(int location, const ColorMask& mask) const {
  gl::call<true>("glColorMaski", es32Function<PFNGLCOLORMASKIPROC>(driver, "glColorMaski", "OES"), location, mask[0],
                 mask[1], mask[2], mask[3]);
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
