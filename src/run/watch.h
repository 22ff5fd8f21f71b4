#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "base/file.h"
#include "run/plan/job.h"

namespace glshot {

void awaitChangeOf(const StampedFiles& files);

// For --watch: which files each job was drawn from, and a descriptor that wakes when one of them may have changed.
class Watch {
 public:
  Watch();

  // Call with the jobs as the inputs give them, before they are planned.
  void beginRound(std::span<const PlannedJob> jobs);
  // Call once they are. Forgets the result of each whose files or plan have changed since it was drawn.
  void update(std::span<const PlannedJob> jobs);

  // Null for a job that has to be drawn.
  [[nodiscard]] const JobResult* resultOf(const Job& job) const;
  void remember(JobResult result);

  // Whether a file has changed since the last round, or the inputs now give other jobs.
  [[nodiscard]] bool isOutdated(std::span<const PlannedJob> jobs) const;

  // Folders are watched rather than files, since many editors save by renaming a new file over the old one.
  void listen(std::span<const Path> morePaths);
  [[nodiscard]] int descriptor() const { return events_.get(); }
  // Discards events until there is a short pause, so that a save in several steps is seen whole.
  void settle() const;

 private:
  struct Known {
    Plan plan;
    std::optional<JobResult> result;
  };

  Descriptor events_;
  int64_t roundStart_ = 0;         // on the clock that files are stamped by
  std::vector<std::string> keys_;  // of the jobs that the inputs gave
  std::map<std::string, Known> byJob_;
};

}  // namespace glshot
