#pragma once

#include <memory>

#include "gpu/egl/display.h"

namespace glshot {

// A context and a pbuffer, current on the thread that makes them until that thread destroys them.
//
// The pbuffer is one pixel, and all drawing goes to framebuffer objects: on Mesa a multisampled pbuffer reads back
// unsmoothed, and a program used on a pbuffer and then on a framebuffer object has its gl_FragCoord flipped.
class EglHelper {
 public:
  // OpenGL ES, on the first device of a --device value that starts.
  static std::unique_ptr<EglHelper> open(std::string_view choice);

  // On the same display, sharing this one's textures and buffers.
  [[nodiscard]] std::unique_ptr<EglHelper> openShared() const;
  // Desktop OpenGL on the same display, sharing nothing.
  [[nodiscard]] std::unique_ptr<EglHelper> openDesktop() const;

  EglHelper(const EglHelper&) = delete;
  EglHelper& operator=(const EglHelper&) = delete;
  ~EglHelper();

  // Ends a frame. This is where EGL reports a lost context.
  void swapBuffers() const;

  [[nodiscard]] const Device& device() const { return display_->device(); }
  [[nodiscard]] bool isSoftware() const { return software_; }

 private:
  EglHelper(std::shared_ptr<const Display> display, Api api) : display_(std::move(display)), api_(api) {}
  static std::unique_ptr<EglHelper> start(std::shared_ptr<const Display> display, Api api, EGLContext shareWith);
  void createContext(EGLConfig config, EGLContext shareWith);

  std::shared_ptr<const Display> display_;
  Api api_;
  EGLContext context_ = EGL_NO_CONTEXT;
  EGLSurface surface_ = EGL_NO_SURFACE;
  bool software_ = false;
};

}  // namespace glshot
