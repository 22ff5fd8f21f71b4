#pragma once

#include <string>
#include <string_view>

namespace glshot {

// A JSON string. Bytes that are not UTF-8, which a file's name may hold, become U+FFFD.
std::string jsonString(std::string_view text);

// The text with that replacement alone.
std::string validUtf8(std::string_view text);

}  // namespace glshot
