#pragma once

#include <array>
#include <vector>

#include "scene/scene.h"

// An output that is too large for one surface is drawn one tile at a time. Rectangles count from the bottom left.
namespace glshot {

// One tile where the output fits. The first is the largest. `pixelBytes` is the memory of one pixel's attachments.
std::vector<Rect> planTiles(const Scene& scene, Size output, int pixelBytes, int surfaceLimit);

// How a draw reaches one tile.
struct TilePlacement {
  Rect viewport;                               // in the tile's pixels
  std::array<float, 4> transform{1, 1, 0, 0};  // see kTileTransformUniform
};

TilePlacement placeOnTile(const Rect& viewport, const Rect& tile, int surfaceLimit);

Rect relativeTo(const Rect& tile, const Rect& area);

}  // namespace glshot
