#include <algorithm>
#include <bit>
#include <cstdlib>

#include "base/vectorised.h"
#include "compare/compare.h"
#include "compare/row_differences.h"

namespace glshot {
namespace {

constexpr int kTourGrid = 16;
// Pixels as near as this are seen together when a viewer zooms in on one.
constexpr int kSpotReach = 4;

struct Stop {
  Point pixel;
  float levels = 0;
};

// Positive floats are ordered as their bits are, and only a maximum of integers is vectorised.
GLSHOT_VECTORISED float mostOf(std::span<const float> levels) {
  int32_t bits = 0;
  for (const float level : levels) bits = std::max(bits, std::bit_cast<int32_t>(level));
  return std::bit_cast<float>(bits);
}

// The worst pixel of each cell of `area` that has a differing one, in reading order.
std::vector<Stop> worstOfCells(RowDifferences& rows, const Rect& area, Size cell) {
  std::vector<Stop> stops;
  for (int top = area.y; top < area.y + area.height; top += cell.height) {
    std::vector<Stop> worst((area.width + cell.width - 1) / cell.width, {.levels = rows.allowedLevels()});
    for (int y = top; y < std::min(top + cell.height, area.y + area.height); ++y) {
      const std::span<const float> levels = rows.measure(y);
      for (int column = 0; !levels.empty() && column < std::ssize(worst); ++column) {
        const int left = column * cell.width;
        const auto inCell = levels.subspan(area.x + left, std::min(cell.width, area.width - left));
        const float most = mostOf(inCell);
        if (most <= worst[column].levels) continue;
        worst[column] = {{static_cast<int>(&*std::ranges::find(inCell, most) - levels.data()), y}, most};
      }
    }
    std::ranges::copy_if(worst, std::back_inserter(stops),
                         [&](const Stop& stop) { return stop.levels > rows.allowedLevels(); });
  }
  return stops;
}

}  // namespace

std::vector<Point> tourOfDifferences(const Image& expected, const Image& actual, const Tolerance& tolerance,
                                     const Comparison& comparison) {
  const Rect& area = comparison.bounds;
  const bool isFew = comparison.differingPixels <= kTourGrid * kTourGrid;
  const Size cell = isFew ? Size{1, 1} : Size{area.width / kTourGrid + 1, area.height / kTourGrid + 1};
  RowDifferences rows(expected, actual, tolerance);
  std::vector<Stop> stops = worstOfCells(rows, area, cell);
  std::ranges::stable_sort(stops, std::greater(), &Stop::levels);

  const Size reach{std::max(kSpotReach, 2 * cell.width), std::max(kSpotReach, 2 * cell.height)};
  std::vector<Point> tour;
  std::vector<Point> rest;
  for (auto stop = stops.begin(); stop != stops.end(); ++stop) {
    const bool isNearWorse = std::any_of(stops.begin(), stop, [&](const Stop& worse) {
      return std::abs(worse.pixel.x - stop->pixel.x) <= reach.width &&
             std::abs(worse.pixel.y - stop->pixel.y) <= reach.height;
    });
    (isNearWorse ? rest : tour).push_back(stop->pixel);
  }
  tour.insert(tour.end(), rest.begin(), rest.end());
  return tour;
}

}  // namespace glshot
