#pragma once

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <string>
#include <vector>

namespace glshot {

struct Device {
  int number = 0;
  EGLDeviceEXT handle = EGL_NO_DEVICE_EXT;  // none: the surfaceless platform
  bool software = false;
  std::string description;
};

// Never empty: where EGL lists no device, the surfaceless platform stands for one.
std::vector<Device> listDevices();

// The devices to try for a --device value, best first.
std::vector<Device> candidatesFor(std::string_view choice, const std::vector<Device>& devices);

// Answers for any name, so the caller must know that the function exists.
template <typename Function>
Function eglFunction(const char* name) {
  return reinterpret_cast<Function>(eglGetProcAddress(name));
}

// Whether a space-separated list, which may be null, holds `name`.
bool listsExtension(const char* extensions, std::string_view name);

}  // namespace glshot
