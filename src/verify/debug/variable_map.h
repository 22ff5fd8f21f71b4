#pragma once

#include "glsl/inspect/channel.h"

namespace glshot {

// Writes the value that each pixel kept, as numbers in an EXR and else as a picture. Returns what to print.
std::string writeVariableMap(const Path& path, std::span<const ChannelCopy> copies, Size size,
                             const std::string& variable, bool isJson);

}  // namespace glshot
