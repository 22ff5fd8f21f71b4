#include "verify/report/tally.h"

#include "base/text.h"
#include "run/report/terminal.h"

namespace glshot {
namespace {

std::string indented(std::string_view text) {
  std::string result;
  for (const char letter : text) result += letter == '\n' ? std::string("\n  ") : std::string(1, letter);
  return result;
}

}  // namespace

void Tally::add(const JobResult& result) {
  errors += !result.errors.empty();
  skipped += result.errors.empty() && result.verdicts.empty();
  for (const Verdict& verdict : result.verdicts) {
    switch (verdict.outcome) {
      case Outcome::Ok: ++(verdict.update == Update::Written ? updated : passed); break;
      case Outcome::Missing: ++missing; break;
      case Outcome::Mismatch: ++failed; break;
      case Outcome::Error: ++errors; break;
    }
  }
}

std::string Tally::describe() const {
  std::string text = fmt::format("{} passed", passed);
  if (updated > 0) text += fmt::format(", {} updated", updated);
  if (failed > 0) text += fmt::format(", {} failed", failed);
  if (missing > 0) text += fmt::format(", {} missing", missing);
  if (errors > 0) text += ", " + counted(errors, "error");
  if (skipped > 0) text += fmt::format(", {} with nothing to check", skipped);
  return text;
}

void printVerdicts(const JobResult& result) {
  for (const Verdict& verdict : result.verdicts) {
    const auto print = [&](std::string_view word, Tint tint) {
      printResult(fmt::format("{} {}: {}", tinted(word, tint), verdict.name, indented(verdict.message)));
    };
    if (verdict.outcome == Outcome::Mismatch) print("mismatch", Tint::Red);
    if (verdict.outcome == Outcome::Missing) print("missing", Tint::Yellow);
    if (verdict.update != Update::Written) continue;
    printResult(verdict.movedFrom.empty()
                    ? tinted("updated", Tint::Green) + " " + verdict.golden
                    : fmt::format("{} {} to {}", tinted("moved", Tint::Green), verdict.movedFrom, verdict.golden));
  }
}

}  // namespace glshot
