#include "compare/compare.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/error.h"
#include "base/hash.h"
#include "base/parallel.h"
#include "base/text.h"
#include "base/vectorised.h"
#include "compare/flip.h"
#include "compare/row_differences.h"

namespace glshot {
namespace {

struct DifferenceCount {
  int64_t pixels = 0;
  float most = 0;
  Rect bounds;

  void add(const DifferenceCount& other) {
    most = std::max(most, other.most);
    if (other.pixels == 0) return;
    if (pixels == 0) bounds = other.bounds;
    pixels += other.pixels;
    const int right = std::max(bounds.x + bounds.width, other.bounds.x + other.bounds.width);
    const int bottom = std::max(bounds.y + bounds.height, other.bounds.y + other.bounds.height);
    bounds.x = std::min(bounds.x, other.bounds.x);
    bounds.y = std::min(bounds.y, other.bounds.y);
    bounds.width = right - bounds.x;
    bounds.height = bottom - bounds.y;
  }
};

GLSHOT_VECTORISED DifferenceCount countRow(std::span<const float> levels, float allowed, int y) {
  const int width = static_cast<int>(levels.size());
  int pixels = 0;
  int first = width;
  int end = 0;
  int32_t mostBits = 0;  // positive floats are ordered as their bits are, and only a maximum of integers is vectorised
  for (int x = 0; x < width; ++x) {
    const int differs = levels[x] > allowed ? -1 : 0;
    pixels -= differs;
    first = std::min(first, x | (~differs & INT32_MAX));
    end = std::max(end, (x + 1) & differs);
    mostBits = std::max(mostBits, std::bit_cast<int32_t>(levels[x]));
  }
  return {pixels, std::bit_cast<float>(mostBits), {first, y, end - first, 1}};
}

DifferenceCount countDifferences(const Image& a, const Image& b, const Tolerance& tolerance, Aspect aspect,
                                 int threads) {
  std::vector<DifferenceCount> bands(bandCount(a.size));
  parallelFor(bands.size(), threads, [&](size_t index) {
    RowDifferences rows(a, b, tolerance, aspect);
    const Rect band = bandOf(a.size, index);
    for (int y = band.y; y < band.y + band.height; ++y)
      bands[index].add(countRow(rows.measure(y), rows.allowedLevels(), y));
  });
  DifferenceCount total;
  for (const DifferenceCount& band : bands) total.add(band);
  return total;
}

bool isAllIgnored(Size size, const std::vector<Rect>& ignored) {
  std::vector<std::pair<int, int>> spans;
  for (int y = 0; y < size.height; ++y) {
    spans.clear();
    forEachIgnoredSpan(ignored, {0, y, size.width, 1}, [&](int first, int end) { spans.emplace_back(first, end); });
    std::ranges::sort(spans);
    int covered = 0;
    for (const auto& [first, end] : spans) {
      if (first <= covered) covered = std::max(covered, end);
    }
    if (covered < size.width) return false;
  }
  return true;
}

bool isAllowed(int64_t pixels, Size size, const Tolerance& tolerance) {
  const PixelAllowance allowance = tolerance.pixels.value_or(PixelAllowance());
  constexpr double kRounding = 1e-6;  // 0.29% of 10,000 is 28.999...
  const double most =
      allowance.isPercent ? allowance.amount * static_cast<double>(size.area()) / 100 : allowance.amount;
  return static_cast<double>(pixels) <= most + kRounding;
}

// Up, so that a tolerance of this much passes.
double roundUp(double value, double stepsInOne) {
  const double steps = std::ceil(value * stepsInOne);
  return (steps / stepsInOne < value ? steps + 1 : steps) / stepsInOne;
}

std::string describeShare(int64_t pixels, Size size) {
  const double percent = 100.0 * static_cast<double>(pixels) / static_cast<double>(size.area());
  return percent < 0.01 ? "under 0.01%" : fmt::format("{:.3g}%", percent);
}

std::string describeAmount(int64_t pixels, double levels, Size size) {
  const std::string amount =
      std::isinf(levels) ? "NaN or infinity against a number" : fmt::format("by up to {} of 255", roundUp(levels, 100));
  return fmt::format("{} ({}) {}, {}", counted(pixels, "pixel"), describeShare(pixels, size),
                     pixels == 1 ? "differs" : "differ", amount);
}

std::string describePlace(const Rect& bounds) {
  if (bounds.size() == Size{1, 1}) return fmt::format("at ({}, {})", bounds.x, bounds.y);
  return fmt::format("within {}x{} at ({}, {})", bounds.width, bounds.height, bounds.x, bounds.y);
}

// Empty where each would hide real faults.
std::string passingOptions(int64_t pixels, double levels, Size size) {
  constexpr double kMostAdvisedLevels = 8;
  constexpr double kMostAdvisedShare = 0.002;
  std::vector<std::string> options;
  if (levels <= kMostAdvisedLevels)
    options.push_back(fmt::format("--tolerance {}", roundUp(levels, levels < 1 ? 100 : 1)));
  if (static_cast<double>(pixels) <= kMostAdvisedShare * static_cast<double>(size.area())) {
    options.push_back(fmt::format("--max-pixels {}", pixels));
  }
  return join(options, " or ");
}

// Most failures show a changed colour in their first row.
bool colourDiffers(const Image& a, const Image& b, const Tolerance& tolerance, const Rect& bounds) {
  RowDifferences rows(a, b, tolerance, Aspect::Colour);
  for (int y = bounds.y; y < bounds.y + bounds.height; ++y) {
    if (countRow(rows.measure(y), rows.allowedLevels(), y).pixels > 0) return true;
  }
  return false;
}

struct Ink {
  int alpha = 0;
  int colour = 0;
};

GLSHOT_VECTORISED void addInk(const void* rgba, size_t count, SampleType type, Ink& total) {
  withSample(type, [&]<typename Sample>(Sample) {
    const auto* pixel = static_cast<const Sample*>(rgba);
    Ink ink = total;
    for (size_t x = 0; x < count; ++x, pixel += 4) {
      ink.alpha |= pixel[3] != 0;
      ink.colour |= (pixel[0] != 0) | (pixel[1] != 0) | (pixel[2] != 0);
    }
    total = ink;
  });
}

}  // namespace

Comparison compareImages(const Image& expected, const Image& actual, const Tolerance& tolerance, int threads) {
  Comparison result{.expectedSize = expected.size, .actualSize = actual.size};
  if (expected.size != actual.size) {
    // The worst figures, since a script that reads only these must not see a match.
    result.differingPixels = std::max(expected.size.area(), actual.size.area());
    result.maxDifference = 255;
    if (tolerance.flip) result.flip = 1;
    return result;
  }
  if (isAllIgnored(actual.size, tolerance.ignore)) {
    throw badInput({}, "the ignored rectangles cover the whole {}x{} picture, so nothing would be compared",
                   actual.size.width, actual.size.height);
  }
  const DifferenceCount all = countDifferences(expected, actual, tolerance, Aspect::Everything, threads);
  result.differingPixels = all.pixels;
  result.maxDifference = all.most;
  result.bounds = all.bounds;
  result.passed = isAllowed(all.pixels, actual.size, tolerance);
  result.onlyAlphaDiffers = !result.passed && !colourDiffers(expected, actual, tolerance, all.bounds);
  if (!tolerance.flip) return result;

  if (all.pixels > 0) {
    const DifferenceCount unseen = countDifferences(expected, actual, tolerance, Aspect::UnseenByFlip, threads);
    result.unseenPixels = unseen.pixels;
    result.maxUnseenDifference = unseen.most;
  }
  const bool isSame = all.most == 0 && !tolerance.ignoreEdges.value_or(false);
  result.flip = isSame ? 0 : meanFlip(expected, actual, tolerance.ignore, threads);
  result.passed = *result.flip <= *tolerance.flip && isAllowed(result.unseenPixels, actual.size, tolerance);
  return result;
}

std::string explainFailure(const Comparison& comparison, const Tolerance& tolerance) {
  const Size size = comparison.actualSize;
  if (comparison.expectedSize != size) {
    return fmt::format("the sizes differ: expected {}x{}, got {}x{}", comparison.expectedSize.width,
                       comparison.expectedSize.height, size.width, size.height);
  }
  std::vector<std::string> facts;
  std::vector<std::string> options;
  if (comparison.flip && tolerance.flip && *comparison.flip > *tolerance.flip) {
    const double shown = roundUp(*comparison.flip, *comparison.flip < 0.001 ? 1e6 : 1e4);
    facts.push_back(fmt::format("the mean FLIP error is {}, above {}", shown, *tolerance.flip));
    constexpr double kMostAdvisedFlip = 0.05;
    options.push_back(shown <= kMostAdvisedFlip ? fmt::format("--max-flip {}", shown) : "");
  }
  if (comparison.differingPixels > 0) {
    facts.push_back(describeAmount(comparison.differingPixels, comparison.maxDifference, size) + ", " +
                    describePlace(comparison.bounds));
    if (comparison.onlyAlphaDiffers && !comparison.flip) facts.emplace_back("only alpha differs");
  }
  if (!comparison.flip) {
    options.push_back(passingOptions(comparison.differingPixels, comparison.maxDifference, size));
  } else if (!isAllowed(comparison.unseenPixels, size, tolerance)) {
    facts.push_back("in alpha or outside 0 to 1, which FLIP does not see, " +
                    describeAmount(comparison.unseenPixels, comparison.maxUnseenDifference, size));
    options.push_back(passingOptions(comparison.unseenPixels, comparison.maxUnseenDifference, size));
  }
  if (std::ranges::count(options, "") == 0) facts.push_back("it would pass with " + join(options, " and "));
  return join(facts, "; ");
}

std::string describeBriefly(const Comparison& comparison) {
  const Size before = comparison.expectedSize;
  const Size size = comparison.actualSize;
  if (before != size) return fmt::format("{}x{} to {}x{}", before.width, before.height, size.width, size.height);
  const int64_t pixels = comparison.differingPixels;
  const bool isMany = pixels >= 1000 && pixels * 1000 >= size.area();
  return fmt::format("{}, by up to {}", isMany ? describeShare(pixels, size) + " of pixels" : counted(pixels, "pixel"),
                     roundUp(comparison.maxDifference, 100));
}

uint64_t digestOfPixels(const Image& image) {
  const PixelLayout rgba;
  RowReader rows(image, rgba);
  uint64_t digest = 0;
  for (int y = 0; y < image.size.height; ++y) {
    digest = hashBytes({reinterpret_cast<const char*>(rows.read(y)), rgba.bytes() * image.size.width}, digest);
  }
  return digest;
}

bool isInvisible(const Image& image) {
  RowReader rows(image, {4, image.type});
  Ink ink;
  for (int y = 0; y < image.size.height && ink.alpha == 0; ++y) addInk(rows.read(y), image.size.width, image.type, ink);
  return ink.colour != 0 && ink.alpha == 0;
}

}  // namespace glshot
