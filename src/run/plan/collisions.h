#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "run/job.h"

// Outputs that would replace each other, or a file that is read.
namespace glshot {

// Absolute, with links followed as far as the path exists.
Path realPath(const Path& path);

// Equal for all paths that lead to one place, through links too, whether or not a file is there.
uint64_t identityOf(const Path& path);

// The identityOf each file that the job would write, sorted.
std::vector<uint64_t> outputIdentities(const PlannedJob& planned);

struct Collision {
  size_t job = 0;
  Diagnostic error;
};

// At most one for each job. `writes` is false where the paths are goldens that are only read.
std::vector<Collision> findCollisions(std::span<const PlannedJob> jobs, bool writes);

}  // namespace glshot
