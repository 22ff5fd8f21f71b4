#pragma once

#include <algorithm>
#include <cstdint>

namespace glshot {

struct Size {
  int width = 0;
  int height = 0;

  [[nodiscard]] int64_t area() const { return int64_t{width} * height; }
  bool operator==(const Size&) const = default;
};

// Rounded to nearest, and at least 1.
inline Size scaled(Size size, double factor) {
  const auto side = [&](int length) { return static_cast<int>(std::clamp(length * factor + 0.5, 1.0, 2e9)); };
  return {side(size.width), side(size.height)};
}

struct Point {
  int x = 0;
  int y = 0;

  bool operator==(const Point&) const = default;
};

// Each use says whether y counts from the top or from the bottom.
struct Rect {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  [[nodiscard]] Size size() const { return {width, height}; }
  bool operator==(const Rect&) const = default;
};

inline Rect intersect(const Rect& a, const Rect& b) {
  const int x = std::max(a.x, b.x);
  const int y = std::max(a.y, b.y);
  return {x, y, std::max(0, std::min(a.x + a.width, b.x + b.width) - x),
          std::max(0, std::min(a.y + a.height, b.y + b.height) - y)};
}

}  // namespace glshot
