#pragma once

#include <string>

#include "run/plan/job.h"

// Verdicts as a person reads them, in verify, in diff and in reports.
namespace glshot {

struct Tally {
  size_t passed = 0;
  size_t updated = 0;
  size_t failed = 0;
  size_t missing = 0;
  size_t errors = 0;
  size_t skipped = 0;  // inputs with nothing to check

  void add(const JobResult& result);
  [[nodiscard]] size_t checked() const { return passed + updated + failed + missing; }
  // "3 passed, 1 failed"
  [[nodiscard]] std::string describe() const;
};

// Prints each mismatch, missing picture and update. Errors go to standard error by another way.
void printVerdicts(const JobResult& result);

}  // namespace glshot
