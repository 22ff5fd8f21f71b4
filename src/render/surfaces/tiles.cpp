#include "render/surfaces/tiles.h"

#include <cstdlib>

#include "base/limits.h"
#include "scene/history.h"

namespace glshot {
namespace {

constexpr int kTileSide = 2048;
// Wider than any point or line, so that one whose centre is on the next tile is not clipped away.
constexpr int kMargin = 1024;

int tileSide(const Scene& scene, Size output, int pixelBytes, int surfaceLimit) {
  // An even side keeps the 2x2 blocks from which derivatives come.
  if (const char* forced = std::getenv("GLSHOT_TILE_SIZE")) return std::clamp(std::atoi(forced), 2, surfaceLimit) & ~1;
  const int64_t bytes = output.area() * pixelBytes;
  // Each tile draws the whole scene again, so tiles are chosen to save memory only where that is cheap.
  const bool cheap = scene.targets.empty() && scene.buffers.empty() && !dependsOnEarlierFrames(scene, "", false);
  const bool tooLarge = bytes > static_cast<int64_t>((cheap ? 256 : 2047) * limits::kMebibyte);
  if (!tooLarge && std::max(output.width, output.height) <= surfaceLimit) return surfaceLimit;
  return std::min(surfaceLimit, scene.samples > 1 ? kTileSide / 2 : kTileSide);
}

void requireSeparateTiles(const Scene& scene, Size output, int side) {
  const StorageBinding* shared = storageSharedBetweenPixels(scene);
  if (shared == nullptr) return;
  throw environmentFailure(
      shared->where,
      "an output of {}x{} is drawn in tiles of {} pixels a side, and each tile would see only its own "
      "writes to the buffer \"{}\"; write it in a compute pass or a pass onto a target, or use a smaller size",
      output.width, output.height, side, scene.buffers[shared->buffer].name);
}

}  // namespace

std::vector<Rect> planTiles(const Scene& scene, Size output, int pixelBytes, int surfaceLimit) {
  const int side = tileSide(scene, output, pixelBytes, surfaceLimit);
  if (std::max(output.width, output.height) > side) requireSeparateTiles(scene, output, side);
  std::vector<Rect> tiles;
  for (int y = 0; y < output.height; y += side) {
    for (int x = 0; x < output.width; x += side) {
      tiles.push_back({x, y, std::min(side, output.width - x), std::min(side, output.height - y)});
    }
  }
  return tiles;
}

TilePlacement placeOnTile(const Rect& viewport, const Rect& tile, int surfaceLimit) {
  const Rect window =
      intersect(viewport, {tile.x - kMargin, tile.y - kMargin, tile.width + 2 * kMargin, tile.height + 2 * kMargin});
  if (window.size().area() == 0) return {};
  // Shifting the whole viewport keeps the picture exact. GL limits a viewport's size, so for a larger one the vertex
  // shader moves the vertices into the tile instead.
  if (std::max(viewport.width, viewport.height) <= surfaceLimit) return {relativeTo(tile, viewport)};
  const auto shift = [](int start, int length, int windowStart, int windowLength) {
    return static_cast<float>((2.0 * (start - windowStart) + length - windowLength) / windowLength);
  };
  return {relativeTo(tile, window),
          {static_cast<float>(viewport.width) / window.width, static_cast<float>(viewport.height) / window.height,
           shift(viewport.x, viewport.width, window.x, window.width),
           shift(viewport.y, viewport.height, window.y, window.height)}};
}

Rect relativeTo(const Rect& tile, const Rect& area) {
  return {area.x - tile.x, area.y - tile.y, area.width, area.height};
}

}  // namespace glshot
