// Preloaded in front of libEGL and libGLESv2, to play a driver that the test machine does not have.
// STAND_IN names the part to play.
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>
#include <dlfcn.h>

#include <atomic>
#include <cstdlib>
#include <string_view>

#define REAL(function) reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function))

namespace {

bool plays(std::string_view part) {
  const char* chosen = std::getenv("STAND_IN");
  return chosen && part == chosen;
}

thread_local EGLint pendingError = EGL_SUCCESS;
int brokenGpu = 0;  // its address is the device's handle, and its display's

EGLBoolean fail(EGLint error) {
  pendingError = error;
  return EGL_FALSE;
}

EGLBoolean queryDevices(EGLint room, EGLDeviceEXT* devices, EGLint* count) {
  const auto real = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(REAL(eglGetProcAddress)("eglQueryDevicesEXT"));
  const EGLBoolean result = real(room - 1, devices, count);
  devices[(*count)++] = &brokenGpu;
  return result;
}

const char* queryDeviceString(EGLDeviceEXT device, EGLint name) {
  if (device == &brokenGpu) return "";
  return reinterpret_cast<PFNEGLQUERYDEVICESTRINGEXTPROC>(REAL(eglGetProcAddress)("eglQueryDeviceStringEXT"))(device,
                                                                                                              name);
}

GLenum resetStatus() {
  constexpr GLenum kUnknownReset = 0x8255;
  return kUnknownReset;
}

}  // namespace

__eglMustCastToProperFunctionPointerType eglGetProcAddress(const char* procname) {
  using Function = __eglMustCastToProperFunctionPointerType;
  if (plays("silent-reset") && std::string_view(procname).starts_with("glGetGraphicsResetStatus")) {
    return reinterpret_cast<Function>(resetStatus);
  }
  const std::string_view name = plays("broken-gpu") ? procname : "";
  if (name == "eglQueryDevicesEXT") return reinterpret_cast<Function>(queryDevices);
  if (name == "eglQueryDeviceStringEXT") return reinterpret_cast<Function>(queryDeviceString);
  return REAL(eglGetProcAddress)(procname);
}

EGLDisplay eglGetPlatformDisplay(EGLenum platform, void* native_display, const EGLAttrib* attrib_list) {
  return native_display == &brokenGpu ? native_display
                                      : REAL(eglGetPlatformDisplay)(platform, native_display, attrib_list);
}

EGLBoolean eglInitialize(EGLDisplay dpy, EGLint* major, EGLint* minor) {
  return dpy == &brokenGpu ? fail(EGL_NOT_INITIALIZED) : REAL(eglInitialize)(dpy, major, minor);
}

EGLBoolean eglSwapBuffers(EGLDisplay dpy, EGLSurface surface) {
  static std::atomic<int> swaps;
  return plays("lost-at-swap") && ++swaps == 2 ? fail(EGL_CONTEXT_LOST) : REAL(eglSwapBuffers)(dpy, surface);
}

EGLint eglGetError() {
  const EGLint error = pendingError != EGL_SUCCESS ? pendingError : REAL(eglGetError)();
  pendingError = EGL_SUCCESS;
  return error;
}

namespace {
thread_local GLenum pendingGlError = GL_NO_ERROR;
}  // namespace

// A draw of exactly 7 instances is one that the part's fault strikes.
void glDrawArraysInstanced(GLenum mode, GLint first, GLsizei count, GLsizei instancecount) {
  constexpr GLenum kContextLost = 0x0507;
  static std::atomic<int> struck;
  if (instancecount == 7 && (plays("always-lost") || (plays("lost-once") && ++struck == 3))) {
    pendingGlError = kContextLost;
  } else if (instancecount == 7 && plays("gl-error")) {
    pendingGlError = GL_INVALID_OPERATION;
  } else {
    REAL(glDrawArraysInstanced)(mode, first, count, instancecount);
  }
}

GLenum glGetError() {
  const GLenum error = pendingGlError != GL_NO_ERROR ? pendingGlError : REAL(glGetError)();
  pendingGlError = GL_NO_ERROR;
  return error;
}

const GLubyte* glGetString(GLenum name) {
  if (name == GL_RENDERER && plays("gpu")) return reinterpret_cast<const GLubyte*>("Stand-in GPU");
  return REAL(glGetString)(name);
}

void glGetInteger64v(GLenum pname, GLint64* data) {
  REAL(glGetInteger64v)(pname, data);
  if (pname == GL_MAX_ELEMENT_INDEX && plays("low-limits")) *data = 1;
}

void glGetInternalformativ(GLenum target, GLenum internalformat, GLenum pname, GLsizei count, GLint* params) {
  REAL(glGetInternalformativ)(target, internalformat, pname, count, params);
  if (plays("low-limits") && (target != GL_RENDERBUFFER || internalformat == GL_DEPTH24_STENCIL8)) *params = 2;
}
