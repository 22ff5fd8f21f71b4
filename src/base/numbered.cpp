#include "base/numbered.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <cstring>

namespace glshot {

Numbered Numbered::fromPattern(const std::string& path) {
  constexpr size_t kMostWidthLetters = 3;
  for (size_t at = path.find('%', path.rfind('/') + 1); at != std::string::npos; at = path.find('%', at + 1)) {
    const size_t width = std::strspn(&path[at + 1], "0123456789");
    const char* const rest = &path[at + 1 + width];
    if (width > kMostWidthLetters || *rest != 'd') continue;
    if (path[at + 1] != '0' && (width > 1 || std::isalpha(static_cast<unsigned char>(rest[1])) != 0)) continue;
    return {path.substr(0, at), std::max(1, std::atoi(&path[at + 1])), rest + 1};
  }
  return {path};
}

std::string Numbered::at(int frame) const {
  return digits == 0 ? before + after : fmt::format("{}{:0{}}{}", before, frame, digits, after);
}

}  // namespace glshot
