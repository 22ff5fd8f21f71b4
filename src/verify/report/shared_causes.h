#pragma once

#include <functional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "run/plan/job.h"

namespace glshot {

// Files that several failing scenes read, and no passing scene does. One of them is probably what changed.
struct SharedCause {
  std::vector<std::string> files;  // all read by the same failing scenes
  size_t readers = 0;
  size_t failing = 0;  // the scenes that fail in the whole run

  // A sentence. `quote` sets off a file's name.
  [[nodiscard]] std::string describe(
      const std::function<std::string(const std::string&)>& quote = std::identity()) const;
};

class CauseFinder {
 public:
  void planned(std::span<const PlannedJob> jobs);
  void add(const JobResult& result);
  // The few that explain most. No failure is explained twice.
  [[nodiscard]] std::vector<SharedCause> find() const;

 private:
  std::unordered_map<std::string, std::vector<std::string>> filesByJob_;
  std::vector<std::pair<std::string, std::string>> failing_;  // each job's key and its scene
  std::vector<std::string> passing_;                          // keys
};

}  // namespace glshot
