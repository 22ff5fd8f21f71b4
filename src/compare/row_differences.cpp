#include "compare/row_differences.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "base/vectorised.h"
#include "compare/edges.h"

namespace glshot {
namespace {

template <typename Sample>
Sample gap(Sample a, Sample b) {
  return std::max(a, b) - std::min(a, b);
}

// NaN equals NaN and is infinitely far from any number.
float gap(float a, float b) {
  const float distance = std::abs(a - b);
  const bool isSame = a == b || (std::isnan(a) && std::isnan(b));
  return isSame ? 0 : std::isnan(distance) ? std::numeric_limits<float>::infinity() : distance;
}

// What is left of a colour once the part that FLIP sees is taken away.
template <typename Sample>
Sample beyondDisplay(Sample value) {
  if constexpr (std::is_same_v<Sample, float>) return value - std::clamp(value, 0.0F, 1.0F);
  return 0;
}

float toLevels(uint8_t gap) { return gap; }
float toLevels(uint16_t gap) { return static_cast<float>(gap) / 257; }
float toLevels(float gap) { return gap * 255; }

template <Aspect kAspect, typename Sample>
void measurePixels(const Sample* a, const Sample* b, float* __restrict levels, size_t count) {
  const auto colour = [](Sample value) { return kAspect == Aspect::UnseenByFlip ? beyondDisplay(value) : value; };
  for (size_t x = 0; x < count; ++x, a += 4, b += 4) {
    Sample most = kAspect == Aspect::Colour ? Sample{0} : gap(a[3], b[3]);
    for (int c = 0; c < 3; ++c) most = std::max(most, gap(colour(a[c]), colour(b[c])));
    const bool isHidden = static_cast<bool>((a[3] == 0) & (b[3] == 0));
    levels[x] = toLevels(isHidden ? Sample{0} : most);
  }
}

GLSHOT_VECTORISED void measureRow(const void* a, const void* b, SampleType type, Aspect aspect,
                                  std::span<float> levels) {
  withSample(type, [&]<typename Sample>(Sample) {
    const auto* first = static_cast<const Sample*>(a);
    const auto* second = static_cast<const Sample*>(b);
    if (aspect == Aspect::Everything) {
      measurePixels<Aspect::Everything>(first, second, levels.data(), levels.size());
    } else if (aspect == Aspect::Colour) {
      measurePixels<Aspect::Colour>(first, second, levels.data(), levels.size());
    } else {
      measurePixels<Aspect::UnseenByFlip>(first, second, levels.data(), levels.size());
    }
  });
}

}  // namespace

RowDifferences::RowDifferences(const Image& a, const Image& b, const Tolerance& tolerance, Aspect aspect)
    : a_(a),
      b_(b),
      tolerance_(tolerance),
      aspect_(aspect),
      layout_{4, std::max(a.type, b.type)},
      rowsOfA_(a, layout_),
      rowsOfB_(b, layout_),
      levels_(std::min(a.size.width, b.size.width)) {}

std::span<const float> RowDifferences::measure(int y) {
  const bool isStoredAlike = a_.channels == b_.channels && a_.type == b_.type;
  if (isStoredAlike && std::memcmp(a_.row(y), b_.row(y), a_.pixelBytes() * levels_.size()) == 0) return {};
  const uint8_t* a = rowsOfA_.read(y);
  const uint8_t* b = rowsOfB_.read(y);
  if (!isStoredAlike && std::memcmp(a, b, layout_.bytes() * levels_.size()) == 0) return {};

  measureRow(a, b, layout_.type, aspect_, levels_);
  const int width = static_cast<int>(levels_.size());
  forEachIgnoredSpan(tolerance_.ignore, {0, y, width, 1},
                     [&](int first, int end) { std::fill_n(&levels_[first], end - first, 0); });
  if (tolerance_.ignoreEdges.value_or(false)) {
    const float allowed = allowedLevels();
    for (int x = 0; x < width; ++x) {
      if (levels_[x] > allowed && isDisplacedEdge(a_, b_, x, y, allowed)) levels_[x] = kForgiven;
    }
  }
  return levels_;
}

Rect clip(const Rect& rect, const Rect& area) {
  const auto shortened = [](int start, int length, int end) {
    return static_cast<int>(std::clamp<int64_t>(int64_t{end} - start, 0, std::max(length, 0)));
  };
  return intersect({rect.x, rect.y, shortened(rect.x, rect.width, area.x + area.width),
                    shortened(rect.y, rect.height, area.y + area.height)},
                   area);
}

}  // namespace glshot
