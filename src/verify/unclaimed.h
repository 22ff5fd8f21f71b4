#pragma once

#include <span>

#include "run/plan/job.h"
#include "run/plan/options.h"
#include "verify/golden_folder.h"

namespace glshot {

// A file in the golden folder that belongs to no picture of the run's suites.
struct Unclaimed {
  const StoredGolden* golden = nullptr;
  bool isStale = false;  // its own record proves that no run will ask for it again
  // Where its scene lay. The second is a folder whose other scenes were all named, as by *.json, or a suite that the
  // project no longer has.
  enum class Reach { GivenFolder, AllThatIsLeft, Elsewhere } reach = Reach::GivenFolder;
};

std::vector<Unclaimed> findUnclaimed(std::span<const StoredGolden> goldens, std::span<const PlannedJob> jobs,
                                     const RunOptions& options);

// Calls visit(job, name) for every picture that has a golden, in any shard.
template <typename Visit>
void forEachGolden(std::span<const PlannedJob> jobs, const Visit& visit) {
  for (const auto& [job, plan] : jobs) {
    for (const VariantPlan& variant : plan.variants) {
      for (const SizePlan& size : variant.sizes) {
        for (int frame = size.frames.first; frame < size.frames.end(); ++frame) {
          if (variant.hasGolden(frame)) visit(job, size.name.at(frame));
        }
      }
    }
  }
}

}  // namespace glshot
