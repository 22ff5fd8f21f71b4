#pragma once

#include <array>
#include <optional>
#include <string>

#include "base/error.h"
#include "compare/compare.h"

namespace glshot {

// From best to worst. The names are those of --json.
enum class Outcome { Ok, Missing, Mismatch, Error };

constexpr std::string_view nameOf(Outcome outcome) {
  constexpr std::array kNames{"ok", "missing", "mismatch", "error"};
  return kNames.at(static_cast<size_t>(outcome));
}

// How far --update has come with a picture. A staged one waits for the rest of its scene.
enum class Update { None, Staged, Written };

// What checking one picture found.
struct Verdict {
  std::string name;               // NAME_dark_0003
  std::string golden;             // its path; empty for a frame that has only expectations
  Outcome outcome = Outcome::Ok;  // Error counts as bad input; throw for a failure of the environment
  std::string message;            // finished text, shown unless it is empty
  Diagnostics errors;             // of the outcome Error; `message` holds their text too
  std::optional<Comparison> comparison;
  bool failedExpectation = false;
  Update update = Update::None;
  bool hasReportImages = false;
};

}  // namespace glshot
