#include "glsl/source/characters.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

namespace glshot::glsl {
namespace {

struct LookAlike {
  uint32_t first;
  uint32_t last;
  std::string_view name;
  std::string_view fix;
};

constexpr std::string_view kInvisible = "an invisible character";
constexpr std::string_view kDelete = "delete it";
constexpr std::string_view kUseSpace = "replace it with an ordinary space";

constexpr auto kLookAlikes = std::to_array<LookAlike>({
    {0x0000, 0x009F, "an invisible control character", kDelete},
    {0x00A0, 0x00A0, "an invisible character, a no-break space", kUseSpace},
    {0x00AD, 0x00AD, kInvisible, kDelete},
    {0x00D7, 0x00D7, "a multiplication sign", "replace it with \"*\""},
    {0x2000, 0x200A, kInvisible, kUseSpace},
    {0x200B, 0x200D, "an invisible character, of zero width", kDelete},
    {0x200E, 0x200F, kInvisible, kDelete},
    {0x2010, 0x2015, "a typographic dash", "replace it with \"-\""},
    {0x2018, 0x201F, "a curly quote", "use straight quotes, and those only in #include"},
    {0x2028, 0x202F, kInvisible, kUseSpace},
    {0x205F, 0x206F, kInvisible, kDelete},
    {0x2212, 0x2212, "a typographic minus sign", "replace it with \"-\""},
    {0x3000, 0x3000, "an invisible character, a full-width space", kUseSpace},
    {0xFE00, 0xFE0F, kInvisible, kDelete},
    {0xFEFF, 0xFEFF, "an invisible character, a byte order mark", kDelete},
    {0xFF0C, 0xFF0C, "a full-width comma", "replace it with \",\""},
    {0xFF1B, 0xFF1B, "a full-width semicolon", "replace it with \";\""},
});

bool isContinuation(uint8_t byte) { return (byte & 0xC0U) == 0x80U; }

std::string describe(uint32_t point) {
  const auto say = [&](std::string_view name, std::string_view fix) {
    return fmt::format("this line holds {} (U+{:04X}); {}", name, point, fix);
  };
  for (const LookAlike& known : kLookAlikes) {
    if (point >= known.first && point <= known.last) return say(known.name, known.fix);
  }
  if (point >= 0xFF01 && point <= 0xFF5E) {
    return say("a full-width character", fmt::format("replace it with \"{}\"", static_cast<char>(point - 0xFEE0)));
  }
  return say("a character that is not ASCII", "GLSL allows those only in comments");
}

}  // namespace

size_t lengthOfCharacter(std::string_view text) {
  const size_t length = std::countl_one(static_cast<uint8_t>(text[0]));
  const bool isWhole = length >= 2 && length <= 4 && length <= text.size() &&
                       std::ranges::all_of(text.substr(1, length - 1), isContinuation);
  return isWhole ? length : 1;
}

bool endsWithinCharacter(std::string_view text) {
  if (text.empty() || static_cast<uint8_t>(text.back()) < 0x80) return false;
  for (size_t length = 2; length <= std::min<size_t>(4, text.size()); ++length) {
    if (lengthOfCharacter(text.substr(text.size() - length)) == length) return false;
  }
  return true;
}

std::string describeStray(std::string_view character) {
  const auto lead = static_cast<uint8_t>(character[0]);
  if (lead < 0x80) return describe(lead);
  if (character.size() == 1) {
    return fmt::format("this line holds a byte that is not ASCII (0x{:02X}); GLSL allows those only in comments", lead);
  }
  uint32_t point = lead & (0x7FU >> character.size());
  for (const uint8_t byte : character.substr(1)) point = point << 6U | (byte & 0x3FU);
  return describe(point);
}

bool looksLikeUtf16(std::string_view text) {
  const bool alternatesWithZeros = text.size() >= 4 && (text[0] == 0) != (text[1] == 0) &&
                                   (text[0] == 0) == (text[2] == 0) && (text[1] == 0) == (text[3] == 0);
  return text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") || alternatesWithZeros;
}

}  // namespace glshot::glsl
