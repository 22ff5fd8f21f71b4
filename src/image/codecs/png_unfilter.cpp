#include "image/codecs/png_unfilter.h"

#include <cstring>

#include "base/vectorised.h"

namespace glshot {
namespace {

// A pixel depends on the one before it, so the vectors run across the bytes of one pixel, of which there are at most 8.
using Bytes = uint8_t __attribute__((vector_size(16)));
using Pixel = int16_t __attribute__((vector_size(16)));
using Halves = uint64_t __attribute__((vector_size(16)));

Pixel load(const uint8_t* bytes) {
  uint64_t eight = 0;
  std::memcpy(&eight, bytes, sizeof eight);
  const auto narrow = reinterpret_cast<Bytes>(Halves{eight, 0});
  return reinterpret_cast<Pixel>(
      __builtin_shufflevector(narrow, Bytes{}, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
}

void store(Pixel pixel, uint8_t* bytes) {
  const auto wide = reinterpret_cast<Bytes>(pixel);
  const Bytes narrow = __builtin_shufflevector(wide, wide, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
  std::memcpy(bytes, &narrow, sizeof(uint64_t));
}

// The specification's predictor, rearranged so that few steps wait for `left`.
Pixel paeth(Pixel left, Pixel above, Pixel corner) {
  const Pixel pivot = (corner * 3 - above) - left;
  const Pixel low = left < above ? left : above;
  const Pixel high = left < above ? above : left;
  const Pixel unlessHigh = high > pivot ? corner : low;
  return pivot > low ? unlessHigh : high;
}

template <typename Predictor>
void addPrediction(const uint8_t* stored, const uint8_t* above, uint8_t* row, size_t count, size_t pixelBytes,
                   Predictor predict) {
  Pixel left{};
  Pixel corner{};
  for (size_t i = 0; i < count; i += pixelBytes) {
    const Pixel up = load(above + i);
    // Adding bytes wraps each sum, and leaves the upper half of its lane zero.
    left = reinterpret_cast<Pixel>(reinterpret_cast<Bytes>(load(stored + i)) +
                                   reinterpret_cast<Bytes>(predict(left, up, corner)));
    corner = up;
    store(left, row + i);
  }
}

}  // namespace

GLSHOT_VECTORISED void unfilterRow(PngFilter filter, const uint8_t* stored, const uint8_t* above, uint8_t* row,
                                   size_t count, size_t pixelBytes) {
  const auto add = [&](auto predict) { addPrediction(stored, above, row, count, pixelBytes, predict); };
  switch (filter) {
    case kFilterSub: return add([](Pixel left, Pixel, Pixel) { return left; });
    case kFilterAverage: return add([](Pixel left, Pixel up, Pixel) { return (left + up) >> 1; });
    case kFilterPaeth: return add([](Pixel left, Pixel up, Pixel corner) { return paeth(left, up, corner); });
    case kFilterUp:
      for (size_t i = 0; i < count; ++i) row[i] = stored[i] + above[i];
      return;
    default: std::memcpy(row, stored, count);
  }
}

}  // namespace glshot
