#pragma once

#include <optional>
#include <string_view>

#include "base/location.h"
#include "image/image.h"

// Between a codec's planes and RGBA. ffmpeg can do this too, but its quick way is several levels off and differs
// between processors, its exact way is slower than the decoding, and RGBA is nearly three times the bytes through the
// pipe.
namespace glshot {

struct YuvCoding {
  enum class Matrix { Bt601, Bt709, Bt2020 };

  Matrix matrix = Matrix::Bt709;
  bool isFullRange = false;
  bool isChromaAtLeft = true;  // a chroma sample lies on the left of its two pixels; else between them
};

// Planes one after another: luma, two of chroma, then any alpha.
struct YuvLayout {
  bool halvesWidth = true;
  bool halvesHeight = true;
  int bits = 8;
  bool hasAlpha = false;

  // By ffmpeg's name, such as yuv420p10le. Nothing for any other kind of format.
  static std::optional<YuvLayout> named(std::string_view pixelFormat);

  [[nodiscard]] Size chromaSize(Size size) const;
  [[nodiscard]] size_t frameBytes(Size size) const;
};

// 8 bits give 8, and more give 16.
Image yuvToRgba(const uint8_t* planes, Size size, YuvLayout layout, YuvCoding coding, bool bottomUp);

// From 8-bit RGBA to 8-bit planes of limited-range BT.709, whose chroma is the mean of four pixels. `size` may be
// larger than the image, whose last column and row are then repeated.
ByteBlock rgbaToYuv420(const Image& image, Size size, bool withAlpha);

}  // namespace glshot
