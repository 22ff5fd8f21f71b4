#pragma once

#include <array>
#include <string>
#include <vector>

#include "run/plan/job.h"
#include "verify/report/shared_causes.h"

// A run's verdicts as a person reads them. Every report is written from these.
namespace glshot {

// In the order in which reports list them. Failures come first.
enum class ResultKind {
  Finding,
  Expect,
  Resized,
  Changed,
  Unclaimed,
  Error,
  Missing,
  Added,
  Removed,
  Updated,
  Skipped,
  Ok
};

constexpr std::array kResultKinds{ResultKind::Finding,   ResultKind::Expect,  ResultKind::Resized, ResultKind::Changed,
                                  ResultKind::Unclaimed, ResultKind::Error,   ResultKind::Missing, ResultKind::Added,
                                  ResultKind::Removed,   ResultKind::Updated, ResultKind::Skipped, ResultKind::Ok};

constexpr bool isFailure(ResultKind kind) { return kind < ResultKind::Updated; }

// "changed"
std::string_view labelOf(ResultKind kind);

// One line of a report: a picture, a finding, an input that has an error or nothing to check, or an unclaimed golden.
struct Result {
  ResultKind kind = ResultKind::Ok;
  Verdict verdict;
  std::string input;  // Job::label
  std::string file;
  double seconds = 0;
  std::string command;   // that accepts this change
  std::string obstacle;  // why there is no such command
};

// In diff, a picture with nothing to compare it to has been added. In verify, its golden is missing.
std::vector<Result> resultsOf(const JobResult& result, bool isDiff);

class Tally {
 public:
  void add(ResultKind kind) { ++counts_.at(static_cast<size_t>(kind)); }
  [[nodiscard]] size_t count(ResultKind kind) const { return counts_.at(static_cast<size_t>(kind)); }
  // Of all kinds but findings, errors and what is missing.
  [[nodiscard]] size_t failed() const;
  // On either side.
  [[nodiscard]] size_t missing() const;

  // For the terminal: "3 passed, 1 failed".
  [[nodiscard]] std::string describe() const;
  // For a reviewer: "1 failed, 3 passed".
  [[nodiscard]] std::string headline() const;

 private:
  std::array<size_t, kResultKinds.size()> counts_{};
};

struct Results {
  bool isDiff = false;
  std::string title;        // "glshot verify"
  std::vector<Result> all;  // in the order of the inputs
  Tally tally;
  std::vector<SharedCause> causes;
  double seconds = 0;
  bool hasCoverage = false;
};

}  // namespace glshot
