#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/tolerance.h"
#include "image/image.h"

namespace glshot {

struct Comparison {
  bool passed = false;
  Size expectedSize;
  Size actualSize;
  int64_t differingPixels = 0;    // those that the tolerance's levels, rectangles and edges do not forgive
  double maxDifference = 0;       // in levels of 255, outside rectangles and edges; infinite for NaN against a number
  Rect bounds;                    // of the differing pixels, from the top left
  bool onlyAlphaDiffers = false;  // of a failure
  std::optional<double> flip;

  // With `flip`: the same two figures for what FLIP cannot see, which is alpha and floats outside 0 to 1.
  int64_t unseenPixels = 0;
  double maxUnseenDifference = 0;
};

// Pure and symmetric. The images may differ in channels, depth and row order.
// Rectangles that leave no pixel to compare are bad input.
Comparison compareImages(const Image& expected, const Image& actual, const Tolerance& tolerance, int threads = 1);

// For a failure: how many pixels, by how much, where, and which small tolerance would have passed, if any.
std::string explainFailure(const Comparison& comparison, const Tolerance& tolerance);

// For a list of failures: "3 pixels, by up to 7", "40% of pixels, by up to 7" or "16x16 to 32x16".
std::string describeBriefly(const Comparison& comparison);

// Whether all differing pixels get one red, or a shade that tells how far off each is.
enum class Shading { Plain, ByAmount };

// The picture faded, with what differs marked so that one pixel is easy to find. The sizes may differ.
Image drawDifference(const Image& expected, const Image& actual, const Tolerance& tolerance, int threads = 1,
                     Shading shading = Shading::Plain);

struct LegendEntry {
  std::string colour;  // "#ff0000"
  std::string meaning;
};

// Of a difference that is shaded by amount.
std::vector<LegendEntry> differenceLegend();

// A tour of the differing pixels, starting at the worst. Separate spots come before a second pixel of the same spot.
// Where there are over 256, each part of a 16 by 16 grid gives only its worst.
std::vector<Point> tourOfDifferences(const Image& expected, const Image& actual, const Tolerance& tolerance,
                                     const Comparison& comparison);

// Equal for two pictures of the same size and 8-bit values, however they are stored.
uint64_t digestOfPixels(const Image& image);

// Whether every alpha is 0 although there is colour. Such a picture would pass whatever changed.
bool isInvisible(const Image& image);

}  // namespace glshot
