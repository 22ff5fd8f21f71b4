#pragma once

#include <span>

#include "run/plan/job.h"

// Outputs that would replace each other, a file that is read, or a file of the user's.
namespace glshot {

// What a run does with each SizePlan::path.
enum class PathUse { None, Output, Golden, UpdatedGolden };

// Equal for all paths that lead to one place, through links too, whether or not a file is there.
uint64_t identityOf(const Path& path);

// Fills in the plan's reads and inputFolders.
void noteReads(const std::map<std::string, FileStamp>& files, Plan& plan);

// The identityOf each file that the job would write, sorted.
std::vector<uint64_t> outputIdentities(const PlannedJob& planned);

// Gives each job whose outputs would do harm an error in place of its variants.
void refuseCollisions(std::span<PlannedJob> jobs, PathUse use);

// For a path whose name glshot chose, in a folder that holds inputs: the error if another program's file is there.
std::optional<Diagnostic> objectionToReplacing(const Path& path, const std::string& input);

}  // namespace glshot
