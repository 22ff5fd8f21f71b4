#include "gpu/egl/egl_error.h"

#include <EGL/egl.h>

#include <array>

namespace glshot {

void throwEglFailure(std::string_view step) {
  constexpr std::array kNames{"EGL_SUCCESS",       "EGL_NOT_INITIALIZED",     "EGL_BAD_ACCESS",
                              "EGL_BAD_ALLOC",     "EGL_BAD_ATTRIBUTE",       "EGL_BAD_CONFIG",
                              "EGL_BAD_CONTEXT",   "EGL_BAD_CURRENT_SURFACE", "EGL_BAD_DISPLAY",
                              "EGL_BAD_MATCH",     "EGL_BAD_NATIVE_PIXMAP",   "EGL_BAD_NATIVE_WINDOW",
                              "EGL_BAD_PARAMETER", "EGL_BAD_SURFACE"};
  const EGLint error = eglGetError();
  if (error == EGL_CONTEXT_LOST) throw ContextLost();
  const auto index = static_cast<size_t>(error - EGL_SUCCESS);
  throw environmentFailure({}, "{} failed: {}", step,
                           index < kNames.size() ? kNames[index] : fmt::format("{:#x}", error));
}

}  // namespace glshot
