#pragma once

#include <vector>

#include "run/job.h"
#include "run/options.h"

// From the command line's files and folders to jobs.
namespace glshot {

struct Inputs {
  std::vector<PlannedJob> jobs;  // a plan is empty, or holds the failure of a folder
  std::vector<Path> folders;     // all that were walked
  std::vector<Path> passedOver;  // shaders and meshes in them that are no job
};

Inputs expandInputs(const RunOptions& options);

bool hasInputExtension(const Path& path);

// Whether --match's pattern selects the file at `relative` within its folder.
bool matchesPattern(const std::string& pattern, const Path& relative);

}  // namespace glshot
