#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// What a program is asked to tell about itself while it runs.
namespace glshot {

enum class FindingKind : uint8_t {
  Pow,
  Sqrt,
  Log,
  Asin,
  Atan,
  Smoothstep,
  Clamp,
  Normalize,
  Divide,
  Index,
  Shift,
  Conversion,
  Uninitialized,
  Nan,
  Loop,
  Assert,
};

constexpr std::array<std::string_view, 16> kFindingKindNames{
    "pow",    "sqrt",  "log",   "asin",       "atan",          "smoothstep", "clamp", "normalize",
    "divide", "index", "shift", "conversion", "uninitialized", "nan",        "loop",  "assert"};

constexpr std::string_view nameOf(FindingKind kind) { return kFindingKindNames.at(static_cast<size_t>(kind)); }

struct FindingKinds {
  uint32_t bits = 0;

  static constexpr FindingKinds all() { return {(1U << kFindingKindNames.size()) - 1}; }
  static constexpr FindingKinds only(FindingKind kind) { return {1U << static_cast<unsigned>(kind)}; }
  [[nodiscard]] constexpr bool has(FindingKind kind) const { return (bits & only(kind).bits) != 0; }
  [[nodiscard]] constexpr FindingKinds without(FindingKinds others) const { return {bits & ~others.bits}; }
  constexpr void add(FindingKinds others) { bits |= others.bits; }
};

// Nothing for a name that is no kind's.
std::optional<FindingKind> findingKindNamed(std::string_view name);

// The message for such a name.
std::string describeUnknownKind(std::string_view name);

// What "glshot debug" looks at. A part that is empty or 0 stands for any.
struct DebugFocus {
  std::string file;
  int line = 0;
  std::string variable;
  bool isMap = false;  // the variable's value in every pixel, rather than the steps of each fragment
};

struct Inspection {
  FindingKinds checks;
  // Without this, a NaN is put down to the output that holds it. Following it from its origin is slow.
  bool followsNan = false;
  bool marksPixels = false;  // of each finding, and not only its first
  bool covers = false;
  std::optional<DebugFocus> debug;

  [[nodiscard]] bool traces() const { return debug && !debug->isMap; }
  [[nodiscard]] bool isEmpty() const { return checks.bits == 0 && !covers && !debug; }
};

}  // namespace glshot
