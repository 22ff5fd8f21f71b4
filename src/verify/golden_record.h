#pragma once

#include <optional>

#include "base/geometry.h"
#include "image/tags.h"

namespace glshot {

// What a golden says about itself. One that is a link speaks from where the link is, as in a tree made of links.
struct GoldenRecord {
  std::string renderer;
  Path scene;           // absolute here; the file holds it relative to its own folder, so that checkouts can move
  std::string image;    // as Job::imageName
  std::string variant;  // "_dark"
  std::string size;     // "64x64"
  int frame = 0;
  bool framesFromOptions = false;  // --frames or --first-frame asked for it, so the scene cannot say that it is stale
};

Tags tagsOf(const GoldenRecord& record, const Path& golden);

// Nothing for a missing file, or another tool's.
std::optional<GoldenRecord> readRecord(const Path& golden);

// One spelling for each scene: absolute, with links in its folders followed. A scene that is itself a link stays one.
Path canonicalScene(const Path& scene);

}  // namespace glshot
