#pragma once

#include <vector>

#include "run/plan/job.h"
#include "run/plan/options.h"

// From the command line's files and folders to jobs.
namespace glshot {

struct Inputs {
  std::vector<PlannedJob> jobs;  // a plan is empty, or holds the failure of a folder
  std::vector<Path> folders;     // all that were walked
  std::vector<Path> passedOver;  // shaders and meshes in them that are no job
  Diagnostics warnings;          // of what was given and has no effect
};

Inputs expandInputs(const RunOptions& options);

bool hasInputExtension(const Path& path);

// Whether --texture NAME=VALUE stands for the images of a folder.
bool isTextureFolder(std::string_view name, const std::string& value);

}  // namespace glshot
