#pragma once

#include <array>
#include <optional>
#include <string>

#include "image/image.h"

// From the colours that a file declares to sRGB.
namespace glshot {

// Primaries and a transfer curve, by their numbers in ITU-T H.273, as videos and PNG's cICP chunk name them.
struct ColorCodes {
  enum Primaries { kBt709 = 1, kBt2020 = 9, kDisplayP3 = 12 };
  enum Transfer { kLinear = 8, kSrgb = 13, kPq = 16, kHlg = 18 };

  int primaries = kBt709;
  int transfer = kSrgb;
};

// What a file says of its colours. The first field that is given counts, and none means sRGB.
struct ColorProfile {
  std::optional<ColorCodes> codes;
  std::string icc;
  std::optional<double> gamma;                          // of the encoding, so usually 1 / 2.2
  std::optional<std::array<double, 8>> chromaticities;  // with `gamma`: x and y of white, red, green and blue

  [[nodiscard]] bool isOfInks() const { return icc.size() > 20 && icc.substr(16, 4) == "CMYK"; }
};

// Of an 8- or 16-bit image. It comes back untouched if it is sRGB already, and, as in a browser, if its profile is
// damaged or does not suit its channels. Inks are four channels, inverted as in a JPEG; without a usable profile they
// give nothing.
Image convertToSrgb(Image image, const ColorProfile& profile);
std::optional<Image> inksToSrgb(const Image& inks, const ColorProfile& profile);

// In place, for 8- or 16-bit RGBA. High dynamic range is compressed. Primaries and curves that ColorCodes does not
// name are near enough to sRGB's, and players show them as such.
void convertToSrgb(Image& rgba, ColorCodes codes);

}  // namespace glshot
