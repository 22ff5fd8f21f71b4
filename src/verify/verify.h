#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "run/runner.h"

namespace glshot {

struct VerifyOptions {
  RunOptions run{.timeoutSeconds = kDefaultTimeoutSeconds};
  Path goldenFolder = "golden";
  std::set<std::string> only;  // names of goldens; empty: all
  bool update = false;
  bool prune = false;
  std::optional<Path> reportFolder;
  std::optional<Path> junitFile;
  // The options that decide a picture or its verdict, as typed, for commands that glshot suggests.
  std::vector<std::string> repeatedWords;
};

// Deletes the page and the JUnit file of an earlier run, which CI would show for a run that ends before writing its
// own.
void removeEarlierReports(const VerifyOptions& options);

// Draws the inputs and checks them against their goldens and expectations.
Status verifyInputs(const VerifyOptions& options);

}  // namespace glshot
