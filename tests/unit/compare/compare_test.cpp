#include "compare/compare.h"

#include <gmock/gmock.h>

#include <cmath>
#include <limits>

#include "compare/flip_model.h"
#include "image/decode.h"
#include "support/images.h"
#include "support/scratch.h"

namespace glshot {
namespace {

using enum SampleType;
using Rgba = std::array<double, 4>;

constexpr Size kSize = {48, 40};
constexpr Rgba kBlue = {20, 40, 160, 255};
constexpr Rgba kOrange = {250, 140, 10, 255};
constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

Image filled(Rgba colour, SampleType type = U8, Size size = kSize) {
  return paint(size, 4, type, [&](int, int, int c) { return colour[c]; });
}

Image withRect(Image image, const Rect& rect, Rgba colour) {
  withSample(image.type, [&]<typename Sample>(Sample) {
    for (int y = rect.y; y < rect.y + rect.height; ++y) {
      for (int i = 4 * rect.x; i < 4 * (rect.x + rect.width); ++i)
        image.row<Sample>(y)[i] = static_cast<Sample>(colour[i % 4]);
    }
  });
  return image;
}

Image onBlue(const Rect& rect, Rgba colour = kOrange) { return withRect(filled(kBlue), rect, colour); }

struct Disc {
  double x = 24;
  double y = 20;
  int samples = 1;  // along each axis of a pixel
  Rgba colour = kOrange;
  Rgba background = kBlue;
  double shading = 0;  // levels of green a pixel

  [[nodiscard]] Image draw() const {
    return paint(kSize, 4, U8, [&](int column, int row, int c) {
      double covered = 0;
      for (int i = 0; i < samples * samples; ++i) {
        const int line = i / samples;
        covered += std::hypot(column + (i % samples + 0.5) / samples - x, row + (line + 0.5) / samples - y) < 13;
      }
      covered /= samples * samples;
      return std::round(std::lerp(background[c], colour[c] + (c == 1 ? shading * (column - 24) : 0), covered));
    });
  }
};

bool passes(const Image& a, const Image& b, const Tolerance& tolerance = {}) {
  const bool passed = compareImages(a, b, tolerance).passed;
  EXPECT_EQ(compareImages(b, a, tolerance).passed, passed);
  return passed;
}

bool differsOnlyByEdges(const Image& a, const Image& b) {
  EXPECT_FALSE(passes(a, b));
  return passes(a, b, {.ignoreEdges = true});
}

std::string explained(const Image& a, const Image& b, const Tolerance& tolerance = {}) {
  return explainFailure(compareImages(a, b, tolerance), tolerance);
}

// A copy in another layout, with up to `count` pixels changed by any amount.
Image disturbed(const Image& image, std::mt19937& random, int count) {
  Image copy = toRgba(image, std::max(image.type, static_cast<SampleType>(random() % 3)), random() % 2 == 0);
  withSample(copy.type, [&]<typename Sample>(Sample) {
    for (int i = 0; i < count; ++i) {
      Sample* row = copy.row<Sample>(randomBetween(random, 0, image.size.height - 1));
      Sample& sample = row[randomBetween(random, 0, 4 * image.size.width - 1)];
      sample = static_cast<Sample>(sample * (randomBetween(random, 0, 99) / 100.0));
    }
  });
  return copy;
}

Tolerance anyTolerance(std::mt19937& random) {
  Tolerance tolerance{.levels = random() % 60, .ignoreEdges = random() % 2 == 0};
  tolerance.pixels = {static_cast<double>(random() % 3), random() % 4 == 0};
  if (random() % 3 == 0) tolerance.flip = randomBetween(random, 0, 20) / 1000.0;
  return tolerance;
}

TEST(Compare, IsExactByDefaultAndSaysWhere) {
  const Image changed = withRect(onBlue({3, 5, 1, 1}, {21, 40, 160, 255}), {10, 6, 2, 1}, {20, 40, 160, 248});
  EXPECT_EQ(explained(filled(kBlue), changed),
            "3 pixels (0.156%) differ, by up to 7 of 255, within 9x2 at (3, 5); it would pass with --tolerance 7 or "
            "--max-pixels 3");
  EXPECT_FALSE(passes(filled(kBlue), changed, {.levels = 6}));
  EXPECT_TRUE(passes(filled(kBlue), changed, {.levels = 7}));
  EXPECT_FALSE(passes(filled(kBlue), changed, {.pixels = PixelAllowance{2}}));
  EXPECT_TRUE(passes(filled(kBlue), changed, {.pixels = PixelAllowance{3}}));
}

TEST(Compare, AShareIsOfTheWholePictureAndIsNotLostToRounding) {
  const Image plain = filled(kBlue, U8, {100, 100});
  const Image changed = withRect(toRgba(plain, U8), {0, 70, 57, 1}, kOrange);
  EXPECT_TRUE(passes(plain, changed, {.pixels = PixelAllowance{0.57, true}}));
  EXPECT_FALSE(passes(plain, changed, {.pixels = PixelAllowance{0.569, true}}));
}

TEST(Compare, SizesMustAgreeUnderAnyTolerance) {
  const Tolerance any = {255, PixelAllowance{100, true}, true, 1};
  EXPECT_FALSE(passes(filled(kBlue), filled(kBlue, U8, {40, 48}), any));
  EXPECT_EQ(explained(filled(kBlue), filled(kBlue, U8, {40, 48})), "the sizes differ: expected 48x40, got 40x48");
}

TEST(Compare, ColourCountsUnlessBothPixelsAreTransparent) {
  EXPECT_TRUE(passes(filled({1, 2, 3, 0}), filled({200, 0, 0, 0})));
  EXPECT_FALSE(passes(filled({1, 2, 3, 0}), filled({200, 0, 0, 1}), {.levels = 1}));
}

TEST(Compare, KeepsEveryBit) {
  const Image eight = filled({1, 2, 3, 255});
  EXPECT_EQ(
      explained(eight, filled({258, 514, 771, 65535}, U16)),
      "1920 pixels (100%) differ, by up to 0.01 of 255, within 48x40 at (0, 0); it would pass with --tolerance 0.01");
  EXPECT_TRUE(passes(eight, filled({514, 514, 771, 65535}, U16), {.levels = 1}));
  EXPECT_FALSE(passes(eight, filled({515, 514, 771, 65535}, U16), {.levels = 1}));
  EXPECT_FALSE(passes(filled({2, 0, 0, 1}, F32), filled({3, 0, 0, 1}, F32), {.levels = 254}));
}

TEST(Compare, NanNeverPassesAgainstANumber) {
  const Image plain = filled({0, 0, 0, 1}, F32);
  for (int channel = 0; channel < 4; ++channel) {
    const Image broken = withRect(toRgba(plain, F32), {9, 0, 9, 9}, {1, 1, 1, 1});
    const Image sound = toRgba(broken, F32);
    broken.row<float>(2)[4 * 8 + channel] = kNan;
    EXPECT_FALSE(passes(sound, broken, {.levels = 255, .ignoreEdges = true}));
    EXPECT_FALSE(passes(sound, broken, {.flip = 1}));
    EXPECT_EQ(explained(sound, broken), "1 pixel (0.0521%) differs, NaN or infinity against a number, at (8, 2); " +
                                            std::string(channel == 3 ? "only alpha differs; " : "") +
                                            "it would pass with --max-pixels 1");
    EXPECT_EQ(compareImages(broken, withRect(toRgba(broken, F32), {0, 2, 1, 1}, {1, 0, 0, 1}), {}).differingPixels, 1);
  }
}

TEST(Compare, LeavesOutRectanglesCountedFromTheTopLeft) {
  const Image changed = toRgba(onBlue({2, 3, 4, 5}), U8, true);
  EXPECT_TRUE(passes(filled(kBlue), changed, {.ignore = {{2, 3, 4, 5}}}));
  EXPECT_TRUE(passes(filled(kBlue), changed, {.ignore = {{1, -5, INT32_MAX, INT32_MAX}}}));
  EXPECT_EQ(compareImages(filled(kBlue), changed, {.ignore = {{2, 3, 4, 4}}}).bounds, (Rect{2, 7, 4, 1}));
  EXPECT_EQ(compareImages(filled(kBlue), changed, {.flip = 0, .ignore = {{2, 3, 4, 5}}}).flip, 0);
}

TEST(Compare, RefusesToIgnoreEverything) {
  const Tolerance halves = {.ignore = {{24, 0, 99, 40}, {0, 0, 24, 40}}};
  EXPECT_THAT(errorOf([&] { compareImages(filled(kBlue), filled(kBlue), halves); }),
              testing::EndsWith("the ignored rectangles cover the whole 48x40 picture, so nothing would be compared"));
}

TEST(Edges, ForgiveAShapeMovedByUpToOnePixel) {
  EXPECT_TRUE(differsOnlyByEdges(onBlue({9, 9, 20, 20}), onBlue({10, 8, 20, 20})));
  EXPECT_TRUE(differsOnlyByEdges(onBlue({9, 0, 1, 40}), onBlue({10, 0, 1, 40})));
  EXPECT_TRUE(
      differsOnlyByEdges(onBlue({9, 9, 20, 20}, {26, 40, 160, 255}), onBlue({10, 9, 20, 20}, {26, 40, 160, 255})));
  for (const int samples : {1, 2, 4}) {
    for (const double shift : {0.2, 0.5, 1.0}) {
      for (Disc disc : {Disc(), Disc{.background = {250, 140, 10, 0}}, Disc{.shading = 3}}) {
        disc.samples = samples;
        const Image before = disc.draw();
        disc.x += shift;
        EXPECT_TRUE(differsOnlyByEdges(before, disc.draw())) << samples << " " << shift << " " << disc.shading;
      }
    }
  }
  EXPECT_TRUE(differsOnlyByEdges(Disc().draw(), Disc{.samples = 2}.draw()));
}

TEST(Edges, NeverForgiveARealChange) {
  EXPECT_FALSE(differsOnlyByEdges(onBlue({9, 9, 20, 20}), onBlue({11, 9, 20, 20})));
  EXPECT_FALSE(differsOnlyByEdges(Disc{.samples = 4}.draw(), Disc{.x = 26, .samples = 4}.draw()));
  for (const Rect& shape :
       {Rect{9, 9, 1, 1}, Rect{9, 0, 1, 40}, Rect{0, 0, 48, 1}, Rect{9, 9, 2, 20}, Rect{9, 9, 20, 20}}) {
    EXPECT_FALSE(differsOnlyByEdges(filled(kBlue), onBlue(shape)));
    EXPECT_FALSE(differsOnlyByEdges(onBlue(shape), onBlue(shape, {249, 140, 10, 255})));
    EXPECT_FALSE(differsOnlyByEdges(onBlue(shape), onBlue(shape, {135, 90, 85, 255})));  // half way to the background
  }
  const Rect beside = {29, 9, 1, 20};
  EXPECT_FALSE(differsOnlyByEdges(onBlue({9, 9, 20, 20}), withRect(onBlue({9, 9, 20, 20}), beside, {0, 255, 0, 255})));
}

TEST(Edges, AGradientIsNoEdge) {
  const auto ramp = [](int start) { return paint(kSize, 1, U8, [=](int x, int, int) { return start + 3 * x; }); };
  EXPECT_EQ(compareImages(ramp(0), ramp(2), {.ignoreEdges = true}).differingPixels, kSize.area());
}

TEST(Flip, PowerAgreesWithLibm) {
  for (int step = -200; step < 60; ++step) {
    const float base = std::exp(static_cast<float>(step) / 10);
    for (const float exponent : {0.05F, 1.0F / 3, 0.7F, 2.4F}) {
      EXPECT_NEAR(flip::power(base, exponent) / std::pow(base, exponent), 1, 1e-5);
    }
  }
}

TEST(Flip, OfFlatPicturesFollowsFromTheirLightness) {
  // Black against white is 100 apart. Green against blue, the most there is, is 41.276 once raised to 0.7.
  const double expected = 0.95 + 0.05 * (std::pow(100, 0.7) / 41.276 - 0.4) / 0.6;
  const Comparison comparison = compareImages(filled({0, 0, 0, 255}), filled({255, 255, 255, 255}), {.flip = 1});
  EXPECT_NEAR(comparison.flip.value_or(0), expected, 1e-4);
}

TEST(Flip, DoesNotDependOnWhereTilesFall) {
  const Image plain = filled(kBlue, U8, {500, 150});
  const auto errorAt = [&](int x, int y) {
    return compareImages(plain, withRect(toRgba(plain, U8), {x, y, 3, 3}, kOrange), {.flip = 0}, 2).flip.value_or(0);
  };
  EXPECT_GT(errorAt(100, 30), 1e-4);
  EXPECT_NEAR(errorAt(223, 63), errorAt(100, 30), 1e-8);
  EXPECT_NEAR(errorAt(226, 66), errorAt(100, 30), 1e-8);
}

TEST(Flip, MatchesThePublishedValue) {
  const char* data = std::getenv("GLSHOT_DATA");
  if (data == nullptr) GTEST_SKIP() << "GLSHOT_DATA is not set";
  const Path folder = Path(data) / "compare/flip";
  const Comparison comparison =
      compareImages(readImage(folder / "tree-ref.png"), readImage(folder / "tree-test.png"), {.flip = 0});
  EXPECT_NEAR(comparison.flip.value_or(0), 0.133285, 1e-4);
}

TEST(Flip, LeavesAlphaAndBrightFloatsToTheOtherTolerances) {
  const Image changed = onBlue({1, 1, 1, 1}, {20, 40, 160, 250});
  EXPECT_EQ(explained(filled(kBlue), changed, {.flip = 0.5}),
            "1 pixel (0.0521%) differs, by up to 5 of 255, at (1, 1); in alpha or outside 0 to 1, which FLIP does not "
            "see, 1 pixel (0.0521%) differs, by up to 5 of 255; it would pass with --tolerance 5 or --max-pixels 1");
  EXPECT_TRUE(passes(filled(kBlue), changed, {.levels = 5, .flip = 0.5}));
  EXPECT_TRUE(passes(filled(kBlue), onBlue({1, 1, 1, 1}), {.flip = 0.5}));
  EXPECT_FALSE(passes(filled({2, 0, 0, 1}, F32), filled({3, 0, 0, 1}, F32), {.flip = 0.5}));
}

TEST(Properties, AnImageEqualsItselfInAnyLayout) {
  std::mt19937 random(1);
  for (int i = 0; i < 60; ++i) {
    const Image image = anyImage(random);
    const Comparison comparison = compareImages(image, disturbed(image, random, 0), {.flip = 0});
    EXPECT_TRUE(comparison.passed && comparison.maxDifference == 0) << i;
  }
}

TEST(Properties, NeitherOrderNorThreadsMatter) {
  std::mt19937 random(2);
  for (int i = 0; i < 100; ++i) {
    const Image a = anyImage(random);
    const Image b = disturbed(a, random, 30);
    const Tolerance tolerance = anyTolerance(random);
    const auto figures = [](const Comparison& c) {
      return std::tuple(c.passed, c.differingPixels, c.maxDifference, c.bounds, c.flip);
    };
    EXPECT_TRUE(figures(compareImages(a, b, tolerance)) == figures(compareImages(b, a, tolerance, 3))) << i;
  }
}

TEST(Properties, LooseningNeverTurnsAPassIntoAFailure) {
  std::mt19937 random(3);
  int passCount = 0;
  for (int i = 0; i < 150; ++i) {
    const Image a = anyImage(random);
    const Image b = disturbed(a, random, 3);
    std::vector<Tolerance> looser(4, anyTolerance(random));
    if (a.size.width == 1 || !passes(a, b, looser[0])) continue;
    ++passCount;
    looser[0].levels = looser[0].levels.value_or(0) + randomBetween(random, 1, 20);
    looser[1].pixels = {looser[1].pixels->amount + 1, looser[1].pixels->isPercent};
    looser[2].ignoreEdges = true;
    looser[3].ignore = {{1, 0, randomBetween(random, 1, 40), randomBetween(random, 1, 40)}};
    for (const Tolerance& tolerance : looser) EXPECT_TRUE(passes(a, b, tolerance)) << i;
  }
  EXPECT_GT(passCount, 30);
}

TEST(Properties, TheTolerancesThatAFailureNamesPass) {
  std::mt19937 random(4);
  int failureCount = 0;
  for (int i = 0; i < 200; ++i) {
    const Image a = anyImage(random);
    const Image b = disturbed(a, random, 1 + i % 3);
    Tolerance byLevels = anyTolerance(random);
    if (passes(a, b, byLevels)) continue;
    const std::string text = explained(a, b, byLevels);
    if (text.find("it would pass") == std::string::npos) continue;
    ++failureCount;
    const auto named = [&](const std::string& option) -> std::optional<double> {
      const size_t at = text.find(option);
      return at == std::string::npos ? std::nullopt : std::optional(std::stod(text.substr(at + option.size())));
    };
    if (const auto flip = named("--max-flip")) byLevels.flip = flip;
    Tolerance byCount = byLevels;
    const auto levels = named("--tolerance");
    const auto pixels = named("--max-pixels");
    if (levels) byLevels.levels = levels;
    if (pixels) byCount.pixels = {*pixels};
    EXPECT_TRUE((pixels && !levels) || passes(a, b, byLevels)) << text;
    EXPECT_TRUE((levels && !pixels) || passes(a, b, byCount)) << text;
  }
  EXPECT_GT(failureCount, 10);
}

TEST(Compare, NoToleranceIsOfferedForALargeChange) {
  EXPECT_EQ(explained(filled({0, 0, 0, 255}), filled({251, 0, 0, 255})),
            "1920 pixels (100%) differ, by up to 251 of 255, within 48x40 at (0, 0)");
  EXPECT_EQ(explained(filled({9, 9, 9, 255}), filled({9, 9, 9, 55})),
            "1920 pixels (100%) differ, by up to 200 of 255, within 48x40 at (0, 0); only alpha differs");
}

std::array<int, 3> colourAt(const Image& image, int x, int y) {
  const uint8_t* pixel = image.row(y) + image.pixelBytes() * x;
  return {pixel[0], pixel[1], pixel[2]};
}

TEST(DrawDifference, PutsAPatchAroundOneWrongPixel) {
  const Image white = filled({255, 255, 255, 255}, U8, {1000, 200});
  const Image picture =
      drawDifference(white, withRect(toRgba(white, U8), {500, 64, 1, 1}, {254, 255, 255, 255}), {}, 2);
  EXPECT_EQ(colourAt(picture, 500, 64), (std::array{255, 0, 0}));
  for (const int step : {-8, 1, 8}) EXPECT_EQ(colourAt(picture, 500 + step, 64 + step), (std::array{255, 255, 0}));
  EXPECT_EQ(colourAt(picture, 540, 64), (std::array{255, 255, 255}));
}

TEST(DrawDifference, ShowsWhatOnlyOneImageCovers) {
  const Image picture = drawDifference(filled(kBlue, U8, {9, 4}), filled(kBlue, U8, {4, 9}), {});
  EXPECT_EQ(picture.size, (Size{9, 9}));
  EXPECT_EQ(colourAt(picture, 8, 0), (std::array{255, 0, 255}));
  EXPECT_EQ(colourAt(picture, 0, 8), (std::array{255, 0, 255}));
}

TEST(DrawDifference, ShadesByAmountOnlyWhenAsked) {
  const Image black = filled({0, 0, 0, 255}, U8, {256, 1});
  const Image ramp = paint({256, 1}, 3, U8, [](int x, int, int) { return x; });
  const Image plain = drawDifference(black, ramp, {});
  const Image shaded = drawDifference(black, ramp, {}, 1, Shading::ByAmount);
  const std::vector<LegendEntry> legend = differenceLegend();
  for (const auto& [level, step] : {std::pair{1, 0}, {2, 0}, {3, 1}, {16, 1}, {17, 2}, {64, 2}, {65, 3}, {255, 3}}) {
    const auto [red, green, blue] = colourAt(shaded, level, 0);
    EXPECT_EQ(fmt::format("#{:02x}{:02x}{:02x}", red, green, blue), legend[step].colour) << level;
    EXPECT_EQ(colourAt(plain, level, 0), (std::array{255, 0, 0}));
  }
}

std::vector<Point> tourOf(const Image& actual, const Tolerance& tolerance = {}) {
  const Image black = filled({0, 0, 0, 255}, U8, actual.size);
  return tourOfDifferences(black, actual, tolerance, compareImages(black, actual, tolerance));
}

TEST(TourOfDifferences, VisitsEachSpotBeforeASecondPixelOfOne) {
  Image image = withRect(filled({0, 0, 0, 255}), {3, 3, 2, 1}, {90, 0, 0, 255});
  image = withRect(withRect(std::move(image), {40, 30, 1, 1}, {0, 5, 0, 255}), {20, 9, 1, 1}, {0, 0, 200, 255});
  EXPECT_EQ(tourOf(image), (std::vector<Point>{{20, 9}, {3, 3}, {40, 30}, {4, 3}}));
  EXPECT_EQ(tourOf(image, {.levels = 5, .ignore = {{20, 9, 1, 1}}}), (std::vector<Point>{{3, 3}, {4, 3}}));
  EXPECT_TRUE(tourOf(filled({0, 0, 0, 255})).empty());
}

TEST(TourOfDifferences, StaysShortAndFindsASmallSpotBesideALargeOne) {
  Image image = withRect(filled({0, 0, 0, 255}, U8, {640, 480}), {0, 0, 300, 480}, {90, 0, 0, 255});
  image = withRect(withRect(std::move(image), {123, 45, 1, 1}, {91, 0, 0, 255}), {639, 479, 1, 1}, {1, 0, 0, 255});
  const std::vector<Point> tour = tourOf(image);
  EXPECT_LE(tour.size(), 256U);
  EXPECT_EQ(tour.front(), (Point{123, 45}));
  EXPECT_LT(std::ranges::find(tour, Point{639, 479}) - tour.begin(), 3);
}

TEST(IsInvisible, NeedsColourAndNoAlpha) {
  EXPECT_TRUE(isInvisible(withRect(filled({0, 0, 0, 0}), {47, 39, 1, 1}, {0, 0, 1, 0})));
  EXPECT_FALSE(isInvisible(filled({0, 0, 0, 0})));
  EXPECT_FALSE(isInvisible(withRect(filled({9, 9, 9, 0}), {47, 39, 1, 1}, {0, 0, 0, 1})));
  EXPECT_FALSE(isInvisible(paint(kSize, 3, U8, [](int, int, int c) { return c == 0; })));
}

}  // namespace
}  // namespace glshot
