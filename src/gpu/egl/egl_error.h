#pragma once

#include <string_view>

#include "base/error.h"

namespace glshot {

// Throws the thread's last EGL error as "STEP failed: EGL_...", or ContextLost. The text has no location yet.
[[noreturn]] void throwEglFailure(std::string_view step);

}  // namespace glshot
