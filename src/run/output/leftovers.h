#pragma once

#include <map>
#include <string>
#include <vector>

#include "run/job.h"

namespace glshot {

// Removes the temporary files that a killed process left for certain outputs. Those of other outputs stay, since
// another shard may be writing them.
class Leftovers {
 public:
  // `take` must stay in place.
  void add(const Take& take);
  void remove() const;

 private:
  std::map<Path, std::vector<const Series*>> seriesByFolder_;
};

}  // namespace glshot
