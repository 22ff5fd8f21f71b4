#pragma once

#include <optional>
#include <string>

namespace glshot {

// In the order in which they run.
enum class Stage { Vertex, TessControl, TessEvaluation, Geometry, Fragment, Compute };

constexpr std::string_view nameOf(Stage stage) {
  constexpr std::string_view kNames[] = {
      "vertex", "tessellation control", "tessellation evaluation", "geometry", "fragment", "compute"};
  return kNames[static_cast<int>(stage)];
}

// What #version says.
struct GlslVersion {
  int number = 100;
  bool isEs = true;
  bool isCompatibility = false;

  // Whether this is at least ES `es` or desktop `desktop`.
  [[nodiscard]] bool isAtLeast(int es, int desktop) const { return number >= (isEs ? es : desktop); }
  [[nodiscard]] bool isEs100() const { return number == 100; }
  // As it follows "#version".
  [[nodiscard]] std::string name() const {
    return std::to_string(number) + (isEs && number > 100 ? " es" : isCompatibility ? " compatibility" : "");
  }
  auto operator<=>(const GlslVersion&) const = default;
};

// From what follows "#version", such as "300 es" or "330 core".
std::optional<GlslVersion> parseGlslVersion(std::string_view text);

// For messages.
constexpr std::string_view kGlslVersions = R"(100, "300 es", "310 es", "320 es", or a desktop version from 110 to 460)";

}  // namespace glshot
