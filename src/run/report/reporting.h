#pragma once

#include <algorithm>

#include "base/clock.h"
#include "run/report/reporter.h"

namespace glshot {

// Tells all of a run's reporters, and keeps its summary.
class Reporting {
 public:
  explicit Reporting(Reporters reporters) : reporters_(std::move(reporters)) {}

  void planned(std::span<const PlannedJob> jobs) {
    for (const auto& reporter : reporters_) reporter->planned(jobs);
  }

  void expect(int64_t frames) { framesInAll_ += frames; }

  void advance(int64_t frames) {
    framesDone_ += frames;
    for (const auto& reporter : reporters_) reporter->progress(framesDone_, framesInAll_);
  }

  void report(JobResult result) {
    for (const auto& reporter : reporters_) reporter->settle(result);
    summary.status = std::max(summary.status, result.status());
    ++summary.jobs;
    summary.failedJobs += result.status() == Status::Ok ? 0 : 1;
    for (const auto& reporter : reporters_) reporter->report(result);
  }

  Status finish() {
    summary.seconds = secondsSince(start_);
    for (const auto& reporter : reporters_) reporter->finish(summary);
    return summary.status;
  }

  RunSummary summary;

 private:
  Reporters reporters_;
  Clock::time_point start_ = Clock::now();
  int64_t framesDone_ = 0;
  int64_t framesInAll_ = 0;
};

}  // namespace glshot
