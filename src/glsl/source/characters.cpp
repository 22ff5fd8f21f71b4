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

std::optional<StrayCharacter> findStrayCharacter(std::string_view line) {
  const auto stray = std::ranges::find_if(line, [](uint8_t byte) { return byte < ' ' || byte > '~'; });
  if (stray == line.end()) return std::nullopt;
  const auto lead = static_cast<uint8_t>(*stray);
  const size_t length = std::max(1, std::countl_one(lead));
  const std::string_view bytes = line.substr(stray - line.begin(), length);
  bool isValid = lead < 0x80 || (length >= 2 && length <= 4 && bytes.size() == length);
  uint32_t point = lead < 0x80 ? lead : lead & (0x7FU >> length);
  for (const uint8_t byte : bytes.substr(1)) {
    isValid &= (byte & 0xC0U) == 0x80U;
    point = point << 6U | (byte & 0x3FU);
  }
  if (isValid) return StrayCharacter{std::string(bytes), describe(point)};
  return StrayCharacter{{*stray},
                        fmt::format("this line holds a byte that is not ASCII (0x{:02X}); GLSL allows those "
                                    "only in comments",
                                    lead)};
}

bool looksLikeUtf16(std::string_view text) {
  const bool alternatesWithZeros = text.size() >= 4 && (text[0] == 0) != (text[1] == 0) &&
                                   (text[0] == 0) == (text[2] == 0) && (text[1] == 0) == (text[3] == 0);
  return text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") || alternatesWithZeros;
}

}  // namespace glshot::glsl
