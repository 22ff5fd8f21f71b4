#pragma once

#include <memory>

#include "run/plan/options.h"
#include "run/report/reporter.h"

namespace glshot {

// What every command starts from: errors, warnings and the progress bar on standard error, and the --json lines.
Reporters commonReporters(const RunOptions& options);

// One line of --json, verdicts included.
std::string jsonLine(const JobResult& result);

// Those, and without --json a line for each job and a summary of several. `verb` is "rendered" or "checked".
Reporters listingReporters(const RunOptions& options, std::string verb);

// For the end of a summary: "; 2 shaders or meshes in the folders were not used". Empty when all were.
std::string unusedFilesNote(const RunSummary& summary);

}  // namespace glshot
