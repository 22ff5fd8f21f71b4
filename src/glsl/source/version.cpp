#include "glsl/source/version.h"

#include "glsl/source/token.h"

namespace glshot {

std::optional<GlslVersion> parseGlslVersion(std::string_view text) {
  const size_t space = text.find(' ');
  const std::string number(text.substr(0, space));
  const std::string_view profile = space == std::string_view::npos ? "" : text.substr(space + 1);
  const auto isAmong = [&](std::string_view numbers) { return glsl::isListed(number, numbers); };
  if (isAmong("100") && profile.empty()) return GlslVersion{};
  if (isAmong("300 310 320") && profile == "es") return GlslVersion{std::stoi(number)};
  const bool hasProfiles = isAmong("150 330 400 410 420 430 440 450 460");
  if (!hasProfiles && !isAmong("110 120 130 140")) return std::nullopt;
  if (!profile.empty() && !(hasProfiles && (profile == "core" || profile == "compatibility"))) return std::nullopt;
  return GlslVersion{std::stoi(number), false, profile == "compatibility"};
}

}  // namespace glshot
