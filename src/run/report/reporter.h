#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "run/job.h"

namespace glshot {

struct RunSummary {
  Status status = Status::Ok;  // the highest so far
  size_t jobs = 0;             // that were reported; a shard reports only those it has a share of
  size_t failedJobs = 0;
  size_t unusedFiles = 0;  // shaders and meshes in the input folders that nothing read
  bool hadFolders = false;
  double seconds = 0;
};

// Lives in the parent process, for one run. An Error from any call ends the run.
class Reporter {
 public:
  virtual ~Reporter() = default;

  // Every job of the run with all its frames, other shards' included, before anything is drawn. Not called by batch.
  virtual void planned(std::span<const PlannedJob> /*jobs*/) {}

  virtual void progress(int64_t /*framesDone*/, int64_t /*framesInAll*/) {}

  // May change a finished job's result, before any reporter is told of it.
  virtual void settle(JobResult& /*result*/) {}

  // Once for each job, in the order of the inputs.
  virtual void report(const JobResult& /*result*/) {}

  // May raise the summary's status, for the later reporters and for the exit.
  virtual void finish(RunSummary& /*summary*/) {}
};

using Reporters = std::vector<std::unique_ptr<Reporter>>;

}  // namespace glshot
