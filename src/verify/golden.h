#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "image/encode.h"
#include "run/job.h"

// What a golden records about itself, and where it lies.
namespace glshot {

struct GoldenOrigin {
  std::string renderer;
  Path scene;           // absolute here; the file holds it relative to its own folder, so that checkouts can move
  std::string variant;  // "_dark"
  Size size;
  int frame = 0;
  bool framesFromOptions = false;  // --frames or --first-frame asked for it, so the scene cannot say that it is stale
};

Tags tagsOf(const GoldenOrigin& origin, const Path& golden);

// Nothing for a missing file, or another tool's. The size is not read back.
std::optional<GoldenOrigin> readOrigin(const Path& golden);

// One spelling for each scene: absolute, with links in its folders followed. A link to a scene is a scene of its own.
Path canonicalScene(const Path& scene);

// False if it may only be out of reach.
bool isGone(const Path& path);

// The scene that `origin` records, as the user would type it, if that is another than `scene` and still exists.
std::optional<Path> otherOwner(const GoldenOrigin& origin, const Path& scene);

bool hasGolden(const std::optional<std::vector<int>>& goldenFrames, int frame);

// Every frame that has a golden, in any shard.
void forEachGolden(std::span<const PlannedJob> jobs,
                   const std::function<void(const Job&, const SizePlan&, int)>& visit);

// The job's NAME, unless it is a lone file that has no golden by that name but has one from a run over a folder above
// it. Then it is the NAME from that run.
std::string nameInSuite(const Job& job, const Path& goldenFolder);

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

}  // namespace glshot
