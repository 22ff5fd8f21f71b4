#pragma once

#include <vector>

#include "cli/command.h"
#include "run/plan/options.h"

// The options that several commands share. Each refers to `options`, which must outlive it.
namespace glshot {

Option inputsArgument(RunOptions& options);
Option deviceOption(std::string& device);
Option glslOption(std::optional<std::string>& version);
Option jsonOption(bool& json);

// What render, verify, check and batch all take, --json included.
std::vector<OptionGroup> runOptionGroups(RunOptions& options);

// -o, --format, --resume and the rest, for render and batch.
OptionGroup outputOptionGroup(OutputOptions& options);

}  // namespace glshot
