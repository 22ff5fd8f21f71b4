#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "run/plan/options.h"
#include "run/report/reporter.h"

// How verify and diff show their verdicts: on the terminal, and in the files that were asked for.
namespace glshot {

struct ReportOptions {
  std::optional<Path> pageFolder;
  std::optional<Path> junitFile;
  std::optional<Path> summaryFile;

  [[nodiscard]] bool any() const { return pageFolder || junitFile || summaryFile; }
};

// Deletes the page and the JUnit file of an earlier run, which CI would show for a run that ends before writing its
// own.
void removeEarlierReports(const ReportOptions& options);

struct ReportedRun {
  ReportOptions files;
  bool isDiff = false;
  bool prints = true;  // not with --json
  bool hasCoverage = false;
  Shard shard;
  // Of verify: the command that accepts one changed or missing picture.
  std::function<std::string(const Job&, const Verdict&)> acceptCommand;
};

// Once the jobs are planned, it refuses a report that would damage an input or a file of the user's.
std::unique_ptr<Reporter> makeVerdictReporter(ReportedRun run);

}  // namespace glshot
