#include "gpu/egl/devices.h"

#include <algorithm>

#include "base/error.h"

namespace glshot {
namespace {

Device describe(int number, EGLDeviceEXT handle) {
  const auto query = eglFunction<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT");
  const char* extensions = query(handle, EGL_EXTENSIONS);
  if (listsExtension(extensions, "EGL_MESA_device_software")) return {number, handle, true, "software (Mesa)"};

  std::string description = "GPU";
  for (const auto& [extension, name] : {std::pair{"EGL_EXT_device_query_name", EGL_RENDERER_EXT},
                                        std::pair{"EGL_EXT_device_drm", EGL_DRM_DEVICE_FILE_EXT}}) {
    const char* detail = listsExtension(extensions, extension) ? query(handle, name) : nullptr;
    if (detail) description += fmt::format(", {}", detail);
  }
  return {number, handle, false, description};
}

}  // namespace

bool listsExtension(const char* extensions, std::string_view name) {
  return extensions && fmt::format(" {} ", extensions).find(fmt::format(" {} ", name)) != std::string::npos;
}

std::vector<Device> listDevices() {
  std::vector<Device> devices;
  const char* extensions = eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS);
  if (listsExtension(extensions, "EGL_EXT_platform_device") &&
      (listsExtension(extensions, "EGL_EXT_device_enumeration") || listsExtension(extensions, "EGL_EXT_device_base"))) {
    constexpr EGLint kMostDevices = 64;
    EGLDeviceEXT handles[kMostDevices];
    EGLint count = 0;
    if (eglFunction<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT")(kMostDevices, handles, &count) == EGL_TRUE) {
      for (int number = 0; number < count; ++number) devices.push_back(describe(number, handles[number]));
    }
  }
  if (devices.empty()) devices.push_back({.description = "the surfaceless platform"});
  return devices;
}

std::vector<Device> candidatesFor(std::string_view choice, const std::vector<Device>& devices) {
  std::vector<Device> candidates;
  for (const Device& device : devices) {
    // What the surfaceless platform draws with is known only once it has started.
    const bool mayBeSoftware = device.software || device.handle == EGL_NO_DEVICE_EXT;
    if (choice == "auto" || choice == std::to_string(device.number) || (choice == "gpu" && !device.software) ||
        (choice == "software" && mayBeSoftware)) {
      candidates.push_back(device);
    }
  }
  std::ranges::stable_sort(candidates, {}, &Device::software);
  return candidates;
}

}  // namespace glshot
