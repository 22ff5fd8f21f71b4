#pragma once

#include "gpu/egl/devices.h"

namespace glshot {

enum class Api { Es, Desktop };

// An initialised EGL display and its pbuffer config. One eglTerminate ends every context, so they share this owner.
class Display {
 public:
  explicit Display(Device device);
  Display(const Display&) = delete;
  Display& operator=(const Display&) = delete;
  ~Display();

  [[nodiscard]] const Device& device() const { return device_; }
  [[nodiscard]] EGLDisplay handle() const { return handle_; }
  [[nodiscard]] EGLConfig chooseConfig(Api api) const;
  [[nodiscard]] bool has(std::string_view extension) const;

 private:
  Device device_;
  EGLDisplay handle_;
};

}  // namespace glshot
