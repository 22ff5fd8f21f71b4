#pragma once

#include <map>
#include <string>
#include <vector>

#include "run/plan/job.h"

namespace glshot {

// Removes the temporary files that a killed process left for certain outputs. Those of other outputs stay, since
// another host may be writing them to a folder whose locks it does not share.
class Leftovers {
 public:
  // `variant` must stay in place.
  void add(const VariantPlan& variant);
  void remove() const;

 private:
  std::map<Path, std::vector<const SizePlan*>> seriesByFolder_;
};

}  // namespace glshot
