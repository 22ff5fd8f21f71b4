#include "verify/report/results.h"

#include "base/text.h"

namespace glshot {
namespace {

ResultKind kindOf(const Verdict& verdict, bool isDiff) {
  if (verdict.outcome == Outcome::Error) return ResultKind::Error;
  if (verdict.outcome == Outcome::Ok) return verdict.update == Update::Written ? ResultKind::Updated : ResultKind::Ok;
  if (verdict.failedExpectation) return ResultKind::Expect;
  if (verdict.outcome == Outcome::Missing) {
    return verdict.lacksActual ? ResultKind::Removed : isDiff ? ResultKind::Added : ResultKind::Missing;
  }
  const bool isResized = verdict.comparison && verdict.comparison->expectedSize != verdict.comparison->actualSize;
  return isResized ? ResultKind::Resized : ResultKind::Changed;
}

Verdict verdictOf(const JobFinding& one) {
  Verdict verdict{
      .name = one.name(), .outcome = Outcome::Mismatch, .message = one.text(), .hasReportImages = one.hasReportImages};
  if (one.hasPixel() && one.target.empty()) verdict.marks = {{one.pixel(), one.finding.areas, one.finding.what}};
  return verdict;
}

// Leaves out counts of 0.
class CountList {
 public:
  CountList& add(size_t count, std::string_view words) {
    if (count > 0) parts_.push_back(fmt::format("{} {}", count, words));
    return *this;
  }
  CountList& addErrors(size_t count) { return add(count, count == 1 ? "error" : "errors"); }
  CountList& addFindings(size_t count) { return add(count, count == 1 ? "finding" : "findings"); }
  CountList& addSkipped(size_t count) { return add(count, "with nothing to check"); }
  [[nodiscard]] std::string text() const { return join(parts_, ", "); }

 private:
  std::vector<std::string> parts_;
};

}  // namespace

std::string_view labelOf(ResultKind kind) {
  constexpr std::array<std::string_view, kResultKinds.size()> kLabels{"finding",   "expect",  "resized", "changed",
                                                                      "unclaimed", "error",   "missing", "added",
                                                                      "removed",   "updated", "skipped", "ok"};
  return kLabels.at(static_cast<size_t>(kind));
}

std::vector<Result> resultsOf(const JobResult& result, bool isDiff) {
  std::vector<Result> results;
  const Job& job = result.job;
  const auto add = [&](ResultKind kind, const Verdict& verdict) {
    results.push_back({kind, verdict, job.label, job.input.path});
  };
  for (const Verdict& verdict : result.verdicts) add(kindOf(verdict, isDiff), verdict);
  for (const JobFinding& finding : result.inspected.findings) add(ResultKind::Finding, verdictOf(finding));
  if (!result.errors.empty()) {
    add(ResultKind::Error, {.name = job.name, .outcome = Outcome::Error, .message = textOf(result.errors)});
  }
  for (Result& one : results) one.seconds = result.seconds / static_cast<double>(results.size());
  if (results.empty()) add(result.inspected.isSanitized ? ResultKind::Ok : ResultKind::Skipped, {.name = job.name});
  return results;
}

size_t Tally::failed() const {
  using enum ResultKind;
  return count(Expect) + count(Resized) + count(Changed) + count(Unclaimed);
}

size_t Tally::missing() const {
  using enum ResultKind;
  return count(Missing) + count(Added) + count(Removed);
}

std::string Tally::describe() const {
  using enum ResultKind;
  const std::string others = CountList()
                                 .add(count(Updated), "updated")
                                 .add(failed(), "failed")
                                 .addFindings(count(Finding))
                                 .add(missing(), "missing")
                                 .addErrors(count(Error))
                                 .addSkipped(count(Skipped))
                                 .text();
  return fmt::format("{} passed{}{}", count(Ok), others.empty() ? "" : ", ", others);
}

std::string Tally::headline() const {
  using enum ResultKind;
  CountList list;
  list.add(failed(), "failed").addFindings(count(Finding)).addErrors(count(Error));
  for (const ResultKind kind : {Missing, Added, Removed, Updated}) list.add(count(kind), labelOf(kind));
  const std::string text = list.add(count(Ok), "passed").addSkipped(count(Skipped)).text();
  return text.empty() ? "nothing was checked" : text;
}

}  // namespace glshot
