#pragma once

#include <set>

#include "cli/command.h"

// glshot.json: a project's settings, read through the same table as the options.
namespace glshot {

// Finds the project of a parsed command line, and sets each of its options that is not among `typedNames` ("--size").
void applyProject(const Command& command, const std::set<std::string>& typedNames);

// Its JSON Schema.
std::string projectSchema();

}  // namespace glshot
