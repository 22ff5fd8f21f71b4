#pragma once

#include <span>
#include <unordered_set>

#include "run/plan/job.h"

// Outputs that would replace each other, a file that is read, or a file of the user's.
namespace glshot {

// What a run does with each SizePlan::path.
enum class PathUse { None, Output, Golden, UpdatedGolden };

// Equal for all paths that lead to one place, through links too, whether or not a file is there.
uint64_t identityOf(const Path& path);

// Fills in the plan's reads and inputFolders.
void noteReads(const StampedFiles& files, Plan& plan);

// The identityOf each file that the job would write, sorted.
std::vector<uint64_t> outputIdentities(const PlannedJob& planned);

// The folders that hold a run's inputs.
class InputFolders {
 public:
  void add(const Plan& plan) { identities_.insert(plan.inputFolders.begin(), plan.inputFolders.end()); }
  [[nodiscard]] bool contains(uint64_t identity) const { return identities_.contains(identity); }
  // Whether `path`, or the file that it links to, lies in one of them.
  [[nodiscard]] bool hold(const Path& path) const;

 private:
  std::unordered_set<uint64_t> identities_;
};

// Gives each job whose outputs would do harm an error in place of its variants. `inputFolders` holds those of any
// earlier jobs, and gains these jobs'.
void refuseCollisions(std::span<PlannedJob> jobs, PathUse use, InputFolders& inputFolders);

// For a path whose name glshot chose, in a folder that holds inputs: the error if another program's file is there.
std::optional<Diagnostic> objectionToReplacing(const Path& path, const std::string& input);

}  // namespace glshot
