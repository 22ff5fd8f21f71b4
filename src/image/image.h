#pragma once

#include <cstddef>
#include <cstdint>

#include "base/geometry.h"
#include "image/buffer.h"

namespace glshot {

enum class SampleType { U8, U16, F32 };

constexpr size_t bytesOf(SampleType type) { return type == SampleType::U8 ? 1 : type == SampleType::U16 ? 2 : 4; }

// Tightly packed pixels with straight alpha, in the machine's byte order. Move-only.
struct Image {
  Size size;
  int channels = 4;  // grey, grey and alpha, RGB or RGBA
  SampleType type = SampleType::U8;
  bool bottomUp = false;  // the order of rows in memory; GL's is kept so that no pass is spent on flipping
  ByteBlock bytes;
  bool premultiplied = false;  // only of an EXR that was asked for as it is stored

  // The pixels are not initialised.
  static Image allocate(Size size, int channels, SampleType type, bool bottomUp = false);

  [[nodiscard]] bool hasAlpha() const { return channels % 2 == 0; }
  [[nodiscard]] size_t pixelBytes() const { return bytesOf(type) * channels; }
  [[nodiscard]] size_t rowBytes() const { return pixelBytes() * size.width; }
  [[nodiscard]] size_t totalBytes() const { return rowBytes() * size.height; }

  // y counts from the top, whatever the order in memory.
  template <typename Sample = uint8_t>
  [[nodiscard]] Sample* row(int y) const {
    return reinterpret_cast<Sample*>(bytes.get() + rowBytes() * (bottomUp ? size.height - 1 - y : y));
  }
};

// A copy with four channels of `type`, rounded to nearest and clamped. Grey becomes (L, L, L, 1).
Image toRgba(const Image& image, SampleType type, bool bottomUp = false);

// Whether no pixel lets the background through.
bool isOpaque(const Image& image);

}  // namespace glshot
