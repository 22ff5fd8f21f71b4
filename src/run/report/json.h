#pragma once

#include <string>
#include <string_view>

namespace glshot {

// A JSON string. Bytes that are not UTF-8, which a file's name may hold, become U+FFFD.
std::string jsonString(std::string_view text);

// The text with that replacement alone.
std::string validUtf8(std::string_view text);

// A valid job line less the keys that only name things: its id, its output and its scene's path. Empty if no key is
// left, or if there is no line.
std::string pictureKeysOfJob(const std::string& line);

}  // namespace glshot
