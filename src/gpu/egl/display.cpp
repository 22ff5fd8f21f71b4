#include "gpu/egl/display.h"

#include "gpu/egl/egl_error.h"

namespace glshot {

// The default display needs a window system; these two platforms do not.
Display::Display(Device device)
    : device_(std::move(device)),
      handle_(device_.handle != EGL_NO_DEVICE_EXT
                  ? eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device_.handle, nullptr)
                  : eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr)) {
  if (handle_ == EGL_NO_DISPLAY) throwEglFailure("finding a display (eglGetPlatformDisplay)");
  if (eglInitialize(handle_, nullptr, nullptr) != EGL_TRUE) throwEglFailure("initialising the display (eglInitialize)");
}

Display::~Display() { eglTerminate(handle_); }

EGLConfig Display::chooseConfig(Api api) const {
  // The default surface type is a window, which matches nothing. Without an alpha size, 10-bit configs sort first.
  const EGLint drawnWith = api == Api::Es ? EGL_OPENGL_ES3_BIT : EGL_OPENGL_BIT;
  const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, drawnWith, EGL_ALPHA_SIZE, 8,
                           EGL_NONE};
  EGLConfig config = nullptr;
  EGLint count = 0;
  if (eglChooseConfig(handle_, wanted, &config, 1, &count) != EGL_TRUE) {
    throwEglFailure("choosing a config (eglChooseConfig)");
  }
  if (count == 0) {
    throw environmentFailure({}, "choosing a config (eglChooseConfig) failed: none has {} on a pbuffer",
                             api == Api::Es ? "OpenGL ES 3.0" : "OpenGL");
  }
  return config;
}

bool Display::has(std::string_view extension) const {
  return listsExtension(eglQueryString(handle_, EGL_EXTENSIONS), extension);
}

}  // namespace glshot
