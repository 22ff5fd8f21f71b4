#pragma once

#include <span>
#include <vector>

#include "base/tolerance.h"
#include "image/convert.h"

namespace glshot {

enum class Aspect { Everything, Colour, UnseenByFlip };

// Measures how far apart the pixels of two images are, a row at a time, where both have pixels. One for each thread.
class RowDifferences {
 public:
  RowDifferences(const Image& a, const Image& b, const Tolerance& tolerance, Aspect aspect = Aspect::Everything);

  // For each pixel, the most that a channel is off, in levels of 255. It is 0 in an ignored rectangle, and kForgiven on
  // a forgiven edge. Empty if the rows are the same. Valid until the next call.
  std::span<const float> measure(int y);

  // A pixel differs when it is off by more than this.
  [[nodiscard]] float allowedLevels() const { return static_cast<float>(tolerance_.levels.value_or(0)); }

  static constexpr float kForgiven = -1;

 private:
  const Image& a_;
  const Image& b_;
  const Tolerance& tolerance_;
  Aspect aspect_;
  PixelLayout layout_;  // holds both images without loss
  RowReader rowsOfA_;
  RowReader rowsOfB_;
  std::vector<float> levels_;
};

// The part of `rect` that is inside `area`, wherever a user put it.
Rect clip(const Rect& rect, const Rect& area);

// Calls action(first, end) for the columns of each ignored rectangle that crosses `row`, which is one pixel high.
template <typename Action>
void forEachIgnoredSpan(const std::vector<Rect>& ignored, const Rect& row, Action action) {
  for (const Rect& rect : ignored) {
    const Rect part = clip(rect, row);
    if (part.size().area() > 0) action(part.x, part.x + part.width);
  }
}

// Threads take this many rows at a time.
constexpr int kBandRows = 64;

inline size_t bandCount(Size size) { return (size.height + kBandRows - 1) / kBandRows; }

inline Rect bandOf(Size size, size_t index) {
  return intersect({0, static_cast<int>(index) * kBandRows, size.width, kBandRows}, {0, 0, size.width, size.height});
}

}  // namespace glshot
