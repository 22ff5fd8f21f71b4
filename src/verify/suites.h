#pragma once

#include <vector>

#include "run/plan/job.h"
#include "run/plan/options.h"
#include "verify/golden_folder.h"

namespace glshot {

// Names each job by its scene's path from the root of its suite, however that path was typed, and drops a job that
// repeats another. The goldens' records say where the roots are. For a scene that none of them covers, it is the
// outermost folder given, or listed by the project, that holds it, where a lone file stands for its folder.
void nameBySuite(std::vector<PlannedJob>& jobs, GoldenFolders& goldens, const RunOptions& options);

}  // namespace glshot
