#include "gpu/egl/egl_helper.h"

#include <GLES3/gl3.h>

#include "base/text.h"
#include "gpu/egl/egl_error.h"
#include "gpu/gl/quirks.h"

namespace glshot {
namespace {

std::string_view adviceFor(std::string_view choice, bool wasTried) {
  if (choice == "gpu") return "A GPU needs its vendor's EGL driver and access to its device files.";
  if (!wasTried && choice != "software") return "There is no device of that number; choose one of those above.";
  if (choice != "auto" && choice != "software") return "Choose another device, or --device auto.";
  return "For software rendering install Mesa (on Debian or Ubuntu: apt install libegl-mesa0 libgl1-mesa-dri "
         "libgles2).";
}

// Mesa falls back to software without a word when it has no driver for a GPU.
bool currentRendererIsSoftware() {
  const auto* name = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
  return gl::isSoftwareRenderer(name ? name : "");
}

// Unless it is asked for, a GPU's reset goes unreported, and the picture is whatever the memory holds.
std::vector<EGLint> contextAttributes(Api api, bool reportsResets) {
  std::vector<EGLint> attributes{EGL_CONTEXT_MAJOR_VERSION, 3};
  if (api == Api::Desktop) {
    // Only this profile takes every #version.
    attributes.insert(attributes.end(), {EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                         EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT});
  }
  if (reportsResets) {
    attributes.insert(attributes.end(), {api == Api::Es ? EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT
                                                        : EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY,
                                         EGL_LOSE_CONTEXT_ON_RESET});
  }
  attributes.push_back(EGL_NONE);
  return attributes;
}

}  // namespace

std::unique_ptr<EglHelper> EglHelper::open(std::string_view choice) {
  const std::vector<Device> devices = listDevices();
  std::vector<std::string> reasons;
  reasons.reserve(devices.size());
  for (const Device& device : devices) {
    reasons.push_back(fmt::format("  device {}, {}", device.number, device.description));
  }
  const std::vector<Device> candidates = candidatesFor(choice, devices);
  for (const Device& device : candidates) {
    try {
      auto helper = start(std::make_shared<Display>(device), Api::Es, EGL_NO_CONTEXT);
      if (choice != (helper->isSoftware() ? "gpu" : "software")) return helper;
      reasons[device.number] += helper->isSoftware() ? ": draws in software" : ": draws on a GPU";
    } catch (const ContextLost&) {
      throw;
    } catch (const Error& error) {
      reasons[device.number] += fmt::format(": {}", error.diagnostics().front().message);
    }
  }
  throw environmentFailure({}, "no EGL device could be started for --device {}\n{}\n{}", choice, join(reasons, "\n"),
                           adviceFor(choice, !candidates.empty()));
}

std::unique_ptr<EglHelper> EglHelper::openShared() const { return start(display_, api_, context_); }

std::unique_ptr<EglHelper> EglHelper::openDesktop() const { return start(display_, Api::Desktop, EGL_NO_CONTEXT); }

std::unique_ptr<EglHelper> EglHelper::start(std::shared_ptr<const Display> display, Api api, EGLContext shareWith) {
  // Owned from the first step, so that a later failure undoes the earlier ones.
  std::unique_ptr<EglHelper> helper(new EglHelper(std::move(display), api));
  EGLDisplay handle = helper->display_->handle();
  EGLConfig config = helper->display_->chooseConfig(api);
  helper->createContext(config, shareWith);

  constexpr EGLint kSize[] = {EGL_WIDTH, 1, EGL_HEIGHT, 1, EGL_NONE};
  helper->surface_ = eglCreatePbufferSurface(handle, config, kSize);
  if (helper->surface_ == EGL_NO_SURFACE) throwEglFailure("creating a pbuffer (eglCreatePbufferSurface)");
  if (eglMakeCurrent(handle, helper->surface_, helper->surface_, helper->context_) != EGL_TRUE) {
    throwEglFailure("making the context current (eglMakeCurrent)");
  }
  helper->software_ = currentRendererIsSoftware();
  return helper;
}

void EglHelper::createContext(EGLConfig config, EGLContext shareWith) {
  const std::string_view name = api_ == Api::Es ? "OpenGL ES 3" : "OpenGL 3.3";
  if (eglBindAPI(api_ == Api::Es ? EGL_OPENGL_ES_API : EGL_OPENGL_API) != EGL_TRUE)
    throwEglFailure(fmt::format("choosing {} (eglBindAPI)", name));
  const std::vector<EGLint> attributes = contextAttributes(api_, display_->has("EGL_EXT_create_context_robustness"));
  context_ = eglCreateContext(display_->handle(), config, shareWith, attributes.data());
  if (context_ == EGL_NO_CONTEXT) throwEglFailure(fmt::format("creating an {} context (eglCreateContext)", name));
}

EglHelper::~EglHelper() {
  EGLDisplay handle = display_->handle();
  eglMakeCurrent(handle, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  if (surface_ != EGL_NO_SURFACE) eglDestroySurface(handle, surface_);
  if (context_ != EGL_NO_CONTEXT) eglDestroyContext(handle, context_);
  eglReleaseThread();
}

void EglHelper::swapBuffers() const {
  if (eglSwapBuffers(display_->handle(), surface_) != EGL_TRUE) throwEglFailure("ending a frame (eglSwapBuffers)");
}

}  // namespace glshot
