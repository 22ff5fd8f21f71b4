#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace glshot::glsl {

struct StrayCharacter {
  std::string bytes;
  std::string message;
};

// The first character that GLSL does not have. Mesa takes one for the end of the file, and says only that.
std::optional<StrayCharacter> findStrayCharacter(std::string_view line);

bool looksLikeUtf16(std::string_view text);

}  // namespace glshot::glsl
