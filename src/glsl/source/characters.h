#pragma once

#include <string>
#include <string_view>

// Characters that GLSL does not have. Mesa takes one for the end of the file, and says only that.
namespace glshot::glsl {

// The bytes of the UTF-8 character that starts `text`, or 1 where it is not UTF-8.
size_t lengthOfCharacter(std::string_view text);

// Whether the last bytes are no whole character of UTF-8.
bool endsWithinCharacter(std::string_view text);

// The message for one such character: what it is, and what to write instead.
std::string describeStray(std::string_view character);

bool looksLikeUtf16(std::string_view text);

}  // namespace glshot::glsl
