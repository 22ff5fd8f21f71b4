#pragma once

#include "verify/verify.h"

namespace glshot {

// Where new goldens wait until their whole scene is known to be sound. Workers write it, and the parent empties it.
class StagingFolder {
 public:
  StagingFolder();
  StagingFolder(const StagingFolder&) = delete;
  StagingFolder& operator=(const StagingFolder&) = delete;
  ~StagingFolder();

  [[nodiscard]] Path placeFor(const std::string& golden) const;

 private:
  Path folder_;
};

// The one part of verify that changes the golden folder: it writes, moves and prunes. `staging` is null without
// --update. Both arguments must outlive it.
std::unique_ptr<RunPolicy> makeGoldenKeeper(const VerifyOptions& options, const StagingFolder* staging);

}  // namespace glshot
