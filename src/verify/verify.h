#pragma once

#include <set>
#include <string>
#include <vector>

#include "run/plan/folder.h"
#include "run/runner.h"
#include "verify/report/reports.h"

namespace glshot {

// The values of --only. One with no wildcard is a whole name.
class GoldenFilter {
 public:
  void add(const std::string& pattern);
  [[nodiscard]] bool isEmpty() const { return names_.empty() && patterns_.empty(); }
  [[nodiscard]] bool selects(const std::string& name) const;
  // One that selects none of `goldens`, if there is any.
  [[nodiscard]] std::optional<std::string> firstUnmet(std::span<const std::string> goldens) const;

 private:
  std::set<std::string> names_;
  std::vector<std::string> patterns_;
  Wildcards wildcards_;
};

struct VerifyOptions {
  RunOptions run{.timeoutSeconds = kDefaultTimeoutSeconds};
  std::vector<Path> goldenFolders;  // the first that has a golden is used, and the first of all is written
  GoldenFilter only;
  bool update = false;
  bool prune = false;
  bool failsOnUnclaimed = false;
  ReportOptions reports;
  // The options that decide a picture or its verdict, as typed, for commands that glshot suggests.
  std::vector<std::string> repeatedWords;

  // In each of goldenFolders.
  [[nodiscard]] std::vector<std::string> pathsOfGolden(const std::string& name) const;
};

// Draws the inputs and checks them against their goldens and expectations.
Status verifyInputs(const VerifyOptions& options);

}  // namespace glshot
