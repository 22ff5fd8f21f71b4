#pragma once

#include "run/report/reporter.h"

namespace glshot {

// "12 of 15 lines (80%), 3 of 4 branches (75%), 2 of 2 functions (100%)"
std::string describeCoverage(std::span<const FileCoverage* const> files);

// As a person would type it, from the current folder.
std::string shortNameOf(const std::string& coveredFile);

// Writes the run's coverage to `file` in lcov's format, and prints a summary.
std::unique_ptr<Reporter> makeCoverageReporter(const Path& file, bool isJson);

}  // namespace glshot
