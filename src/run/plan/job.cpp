#include "run/plan/job.h"

#include <algorithm>

namespace glshot {

bool VariantPlan::hasGolden(int frame) const {
  return !goldenFrames || std::ranges::binary_search(*goldenFrames, frame);
}

bool isReadByRun(const Path& file, std::span<const PlannedJob> jobs) {
  const uint64_t identity = identityOf(file);
  return std::ranges::any_of(jobs,
                             [&](const PlannedJob& job) { return std::ranges::count(job.plan.reads, identity) > 0; });
}

void Verdict::add(Outcome found, std::string_view text) {
  outcome = std::max(outcome, found);
  message += (message.empty() ? "" : "\n") + std::string(text);
}

void Verdict::fail(const Error& error) {
  add(Outcome::Error, error.what());
  errors = error.diagnostics();
}

void DistinctDiagnostics::add(const Diagnostics& found, std::string_view variantName) {
  const size_t before = all_.size();
  std::ranges::copy_if(found, std::back_inserter(all_),
                       [&](const Diagnostic& one) { return seen_.insert(one).second; });
  if (all_.size() > before && !variantName.empty())
    all_.back().notes.push_back(fmt::format("in the variant {}", variantName));
}

Outcome JobResult::outcome() const {
  Outcome worst = !errors.empty() ? Outcome::Error : inspected.findings.empty() ? Outcome::Ok : Outcome::Mismatch;
  for (const Verdict& verdict : verdicts) worst = std::max(worst, verdict.outcome);
  return worst;
}

Status JobResult::status() const {
  const Outcome worst = outcome();
  const Status status = worst == Outcome::Ok      ? Status::Ok
                        : worst == Outcome::Error ? Status::BadInput
                                                  : Status::Mismatch;
  return std::max(status, highestStatus(errors));
}

Diagnostics JobResult::allErrors() const {
  Diagnostics all = errors;
  for (const Verdict& verdict : verdicts) all.insert(all.end(), verdict.errors.begin(), verdict.errors.end());
  return all;
}

size_t JobResult::outputCount() const {
  size_t count = 0;
  for (const OutputRun& run : outputs) count += run.frames.count;
  return count;
}

}  // namespace glshot
