#pragma once

#include <memory>
#include <span>

#include "base/clock.h"
#include "run/plan/job.h"

namespace glshot {

struct RunSummary {
  Status status = Status::Ok;  // the highest so far
  size_t jobs = 0;             // that were done; a shard does only those it has a share of
  size_t failedJobs = 0;
  size_t unusedFiles = 0;  // shaders and meshes in the input folders that nothing read
  bool hadFolders = false;
  double seconds = 0;
  Diagnostics diagnostics;                 // of no one job
  std::vector<std::string> remarks;        // lines for before the summary
  std::vector<std::string> failedGoldens;  // the paths of those that fail --fail-on-unclaimed
  Coverage coverage;
};

// Shows results, and changes none. Lives in the parent process, for one round. An Error from any call ends the run.
class Reporter {
 public:
  virtual ~Reporter() = default;

  // Every job of the run with all its frames, other shards' included, before anything is drawn. Not called by batch.
  virtual void planned(std::span<const PlannedJob> /*jobs*/) {}
  virtual void progress(int64_t /*framesDone*/, int64_t /*framesInAll*/) {}
  // Once for each job, in the order of the inputs.
  virtual void report(const JobResult& /*result*/) {}
  virtual void finish(const RunSummary& /*summary*/) {}
};

using Reporters = std::vector<std::unique_ptr<Reporter>>;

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

  void report(const JobResult& result) {
    summary.status = std::max(summary.status, result.status());
    summary.coverage.add(result.inspected.coverage);
    summary.jobs += result.isUnchanged ? 0 : 1;
    summary.failedJobs += result.isUnchanged || result.status() == Status::Ok ? 0 : 1;
    for (const auto& reporter : reporters_) reporter->report(result);
  }

  Status finish() {
    summary.seconds = secondsSince(start_);
    summary.status = std::max(summary.status, highestStatus(summary.diagnostics));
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
