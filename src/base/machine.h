#pragma once

#include <filesystem>

// What the machine lets this process use. `root` is where its file system starts.
namespace glshot {

// The quota, rounded up to whole CPUs; INT_MAX if there is none.
int cgroupCpus(const std::filesystem::path& root);

// Whether it may open a GPU's device file. This can be asked without starting a driver.
bool canOpenGpu(const std::filesystem::path& root);

}  // namespace glshot
