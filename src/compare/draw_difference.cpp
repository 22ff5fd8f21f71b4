#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

#include "base/parallel.h"
#include "base/vectorised.h"
#include "compare/compare.h"
#include "compare/row_differences.h"

namespace glshot {
namespace {

// An RGBA8 pixel, red in the lowest byte.
constexpr uint32_t rgb(uint32_t red, uint32_t green, uint32_t blue) {
  return red | green << 8U | blue << 16U | 0xFF000000;
}

// The colour of a pixel that is off by at most each of these, and by more than the last. They have no blue, which the
// tint around them would take away.
constexpr std::array<float, 3> kShadeLevels{2, 16, 64};
using Shades = std::array<uint32_t, kShadeLevels.size() + 1>;
constexpr uint32_t kRed = rgb(255, 0, 0);
constexpr Shades kPlainShades{kRed, kRed, kRed, kRed};
constexpr Shades kShadesByAmount{rgb(255, 140, 0), kRed, rgb(160, 0, 0), rgb(56, 0, 0)};
constexpr uint32_t kForgivenEdge = rgb(0, 160, 0);
constexpr uint32_t kInOneImageOnly = rgb(255, 0, 255);
// These two are masks, which tint the faded picture.
constexpr uint32_t kIgnoredTint = rgb(0xBF, 0xDF, 0xFF);
constexpr uint32_t kNearbyTint = rgb(0xFF, 0xFF, 0);

// Light greys, few enough to compress well.
GLSHOT_VECTORISED void fade(uint32_t* pixels, int count) {
  for (int x = 0; x < count; ++x) {
    const uint32_t pixel = pixels[x];
    const uint32_t brightness = ((pixel & 255U) * 2 + (pixel >> 8U & 255U) * 5 + (pixel >> 16U & 255U)) / 8;
    const uint32_t darkness = (255 - brightness) * (pixel >> 24U) >> 12U;
    const uint32_t grey = 255 - 2 * darkness;
    pixels[x] = rgb(grey, grey, grey);
  }
}

GLSHOT_VECTORISED void tint(uint32_t* pixels, int first, int end, uint32_t mask) {
  for (int x = first; x < end; ++x) pixels[x] &= mask;
}

GLSHOT_VECTORISED void mark(uint32_t* pixels, std::span<const float> levels, float allowed, Shades shades) {
  for (size_t x = 0; x < levels.size(); ++x) {
    const float level = levels[x];
    uint32_t shade = shades[0];
    for (size_t step = 0; step < kShadeLevels.size(); ++step)
      shade = level > kShadeLevels[step] ? shades[step + 1] : shade;
    pixels[x] = level > allowed ? shade : level == RowDifferences::kForgiven ? kForgivenEdge : pixels[x];
  }
}

GLSHOT_VECTORISED void flagDiffering(uint8_t* __restrict flags, std::span<const float> levels, float allowed) {
  for (size_t x = 0; x < levels.size(); ++x) flags[x] |= static_cast<uint8_t>(levels[x] > allowed);
}

GLSHOT_VECTORISED void addFlags(uint8_t* __restrict flags, const uint8_t* more, int count) {
  for (int x = 0; x < count; ++x) flags[x] |= more[x];
}

GLSHOT_VECTORISED void tintFlagged(uint32_t* __restrict pixels, const uint8_t* flags, int count) {
  for (int x = 0; x < count; ++x) pixels[x] &= flags[x] != 0 ? kNearbyTint : UINT32_MAX;
}

// The yellow around differing pixels. It is made of square cells, large enough to be seen when the whole picture fits a
// screen. No cell lies in two bands.
class Halo {
 public:
  explicit Halo(Size size)
      : size_(size),
        side_(static_cast<int>(
            std::clamp(std::bit_floor<unsigned>(std::max(size.width, size.height) / 96), 2U, unsigned{kBandRows}))),
        reach_(1 + std::max(size.width, size.height) / (kBandRows * 192)),
        cellRows_((size.height + side_ - 1) / side_),
        differs_(static_cast<size_t>(cellRows_) * size.width) {}

  void note(int y, std::span<const float> levels, float allowed) {
    flagDiffering(&differs_[static_cast<size_t>(y / side_) * size_.width], levels, allowed);
  }

  void draw(const Rect& band, const Rect& shared, const Image& picture) const {
    const int bottom = std::min(band.y + band.height, shared.height);
    for (int top = band.y; top < bottom; top += side_) {
      const std::vector<uint8_t> columns = columnsNearDifference(top / side_);
      for (int y = top; y < std::min(top + side_, bottom); ++y)
        tintFlagged(picture.row<uint32_t>(y), columns.data(), shared.width);
    }
  }

 private:
  // A flag for each column of pixels in this row of cells.
  [[nodiscard]] std::vector<uint8_t> columnsNearDifference(int cellRow) const {
    const int width = size_.width;
    std::vector<uint8_t> differs(width);
    for (int row = std::max(0, cellRow - reach_); row < std::min(cellRows_, cellRow + reach_ + 1); ++row)
      addFlags(differs.data(), &differs_[static_cast<size_t>(row) * width], width);
    std::vector<uint8_t> near(width);
    for (auto run = std::ranges::find(differs, 1); run != differs.end();) {
      const auto end = std::find(run, differs.end(), 0);
      const int left = (static_cast<int>(run - differs.begin()) / side_ - reach_) * side_;
      const int right = (static_cast<int>(end - 1 - differs.begin()) / side_ + reach_ + 1) * side_;
      std::fill(near.begin() + std::max(0, left), near.begin() + std::min(width, right), 1);
      run = std::find(end, differs.end(), 1);
    }
    return near;
  }

  Size size_;
  int side_;
  int reach_;  // in cells
  int cellRows_;
  std::vector<uint8_t> differs_;  // for each row of cells and each column of pixels
};

void drawBand(const Image& expected, const Image& actual, const Tolerance& tolerance, const Shades& shades,
              const Rect& band, const Image& picture, Halo& halo) {
  RowDifferences rows(expected, actual, tolerance);
  for (int y = band.y; y < band.y + band.height; ++y) {
    auto* pixels = picture.row<uint32_t>(y);
    const bool isInBoth = y < std::min(expected.size.height, actual.size.height);
    const int shared = isInBoth ? std::min(expected.size.width, actual.size.width) : 0;
    std::fill(pixels + shared, pixels + band.width, kInOneImageOnly);
    if (!isInBoth) continue;
    convertPixels(expected, 0, y, shared, {}, pixels);
    fade(pixels, shared);
    forEachIgnoredSpan(tolerance.ignore, {0, y, shared, 1},
                       [&](int first, int end) { tint(pixels, first, end, kIgnoredTint); });
    const std::span<const float> levels = rows.measure(y);
    mark(pixels, levels, rows.allowedLevels(), shades);
    halo.note(y, levels, rows.allowedLevels());
  }
}

}  // namespace

Image drawDifference(const Image& expected, const Image& actual, const Tolerance& tolerance, int threads,
                     Shading shading) {
  const Size size = {std::max(expected.size.width, actual.size.width),
                     std::max(expected.size.height, actual.size.height)};
  const Rect shared = {0, 0, std::min(expected.size.width, actual.size.width),
                       std::min(expected.size.height, actual.size.height)};
  const Shades& shades = shading == Shading::Plain ? kPlainShades : kShadesByAmount;
  Image picture = Image::allocate(size, 4, SampleType::U8);
  Halo halo(size);
  parallelFor(bandCount(size), threads,
              [&](size_t band) { drawBand(expected, actual, tolerance, shades, bandOf(size, band), picture, halo); });
  parallelFor(bandCount(size), threads, [&](size_t band) { halo.draw(bandOf(size, band), shared, picture); });
  return picture;
}

std::vector<LegendEntry> differenceLegend() {
  std::vector<LegendEntry> legend;
  const auto add = [&](uint32_t colour, std::string meaning) {
    legend.push_back({fmt::format("#{:02x}{:02x}{:02x}", colour & 255U, colour >> 8U & 255U, colour >> 16U & 255U),
                      std::move(meaning)});
  };
  for (size_t step = 0; step < kShadeLevels.size(); ++step)
    add(kShadesByAmount[step], fmt::format("{}up to {}", step == 0 ? "off by " : "", kShadeLevels[step]));
  add(kShadesByAmount.back(), fmt::format("over {} of 255", kShadeLevels.back()));
  add(kNearbyTint, "around a difference");
  add(kForgivenEdge, "forgiven edge");
  add(kIgnoredTint, "ignored");
  add(kInOneImageOnly, "outside one picture");
  return legend;
}

}  // namespace glshot
