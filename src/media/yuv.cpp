#include "media/yuv.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "base/vectorised.h"
#include "image/convert.h"

namespace glshot {
namespace {

// What a stored number adds to a channel, on the scale of the result.
struct Weights {
  float luma;
  float offset;  // with the half that rounds
  float chromaZero;
  float redOfV;
  float greenOfU;
  float greenOfV;
  float blueOfU;
  float alpha;
};

Weights weightsOf(YuvLayout layout, YuvCoding coding) {
  constexpr std::array<std::array<float, 2>, 3> kRedAndBlueInLuma{
      {{0.299F, 0.114F}, {0.2126F, 0.0722F}, {0.2627F, 0.0593F}}};
  const auto [red, blue] = kRedAndBlueInLuma.at(static_cast<size_t>(coding.matrix));
  const float white = layout.bits == 8 ? 255 : 65535;
  const auto step = static_cast<float>(1 << (layout.bits - 8));
  const float full = 256 * step - 1;
  const float luma = white / (coding.isFullRange ? full : 219 * step);
  const float chroma = white / (coding.isFullRange ? full : 224 * step);
  const float redOfV = chroma * 2 * (1 - red);
  const float blueOfU = chroma * 2 * (1 - blue);
  return {luma,
          0.5F - (coding.isFullRange ? 0 : 16 * step * luma),
          128 * step,
          redOfV,
          -blueOfU * blue / (1 - red - blue),
          -redOfV * red / (1 - red - blue),
          blueOfU,
          white / full};
}

// One chroma plane, read by linear interpolation at the size of the picture.
template <typename Sample>
class ChromaRows {
 public:
  ChromaRows(const Sample* plane, Size size, YuvLayout layout, YuvCoding coding, float zero)
      : plane_(plane),
        size_(layout.chromaSize(size)),
        layout_(layout),
        zero_(zero),
        earlierShare_(coding.isChromaAtLeft ? 0 : 0.25F),
        laterShare_(coding.isChromaAtLeft ? 0.5F : 0.25F),
        stored_(size_.width + 2),
        doubled_(2 * size_.width) {}

  const float* read(int y) {
    const int nearer = layout_.halvesHeight ? y / 2 : y;
    const int farther = layout_.halvesHeight ? std::clamp(nearer + (y % 2 == 0 ? -1 : 1), 0, size_.height - 1) : y;
    const ptrdiff_t width = size_.width;
    float* row = stored_.data() + 1;
    blendRows(plane_ + nearer * width, plane_ + farther * width, row);
    if (!layout_.halvesWidth) return row;
    row[-1] = row[0];
    row[width] = row[width - 1];
    doubleRow(row, doubled_.data());
    return doubled_.data();
  }

 private:
  void blendRows(const Sample* __restrict nearer, const Sample* __restrict farther, float* __restrict out) const {
    const float zero = zero_;
    for (int x = 0, width = size_.width; x < width; ++x)
      out[x] = static_cast<float>(3 * nearer[x] + farther[x]) * 0.25F - zero;
  }

  void doubleRow(const float* __restrict row, float* __restrict out) const {
    const float earlier = earlierShare_;
    const float later = laterShare_;
    for (ptrdiff_t x = 0, width = size_.width; x < width; ++x) {
      out[2 * x] = row[x] + (row[x - 1] - row[x]) * earlier;
      out[2 * x + 1] = row[x] + (row[x + 1] - row[x]) * later;
    }
  }

  const Sample* plane_;
  Size size_;
  YuvLayout layout_;
  float zero_;
  float earlierShare_;
  float laterShare_;
  std::vector<float> stored_;
  std::vector<float> doubled_;
};

// A pixel is stored as one word, which is what lets the loop be vectorised well.
template <typename Sample, typename Pixel>
void convertYuvRow(const Sample* __restrict luma, const float* __restrict u, const float* __restrict v, int width,
                   Weights weights, Pixel* __restrict out) {
  constexpr int kFull = kFullSample<Sample>;
  const auto at = [](int channel, float value) {
    return static_cast<Pixel>(std::min(std::max(static_cast<int>(value), 0), +kFull)) << (8 * sizeof(Sample) * channel);
  };
  for (int x = 0; x < width; ++x) {
    const float grey = luma[x] * weights.luma + weights.offset;
    out[x] = at(0, grey + v[x] * weights.redOfV) | at(1, grey + u[x] * weights.greenOfU + v[x] * weights.greenOfV) |
             at(2, grey + u[x] * weights.blueOfU) | at(3, kFull);
  }
}

template <typename Sample, typename Pixel>
class YuvConverter {
 public:
  YuvConverter(const uint8_t* planes, Size size, YuvLayout layout, YuvCoding coding)
      : luma_(reinterpret_cast<const Sample*>(planes)),
        alpha_(layout.hasAlpha ? luma_ + size.area() + 2 * layout.chromaSize(size).area() : nullptr),
        weights_(weightsOf(layout, coding)),
        u_(luma_ + size.area(), size, layout, coding, weights_.chromaZero),
        v_(luma_ + size.area() + layout.chromaSize(size).area(), size, layout, coding, weights_.chromaZero) {}

  GLSHOT_VECTORISED void fill(Image& image) {
    const int width = image.size.width;
    for (int y = 0; y < image.size.height; ++y) {
      const ptrdiff_t start = ptrdiff_t{y} * width;
      convertYuvRow(luma_ + start, u_.read(y), v_.read(y), width, weights_, image.row<Pixel>(y));
      for (int x = 0; alpha_ != nullptr && x < width; ++x) {
        const auto alpha =
            static_cast<Sample>(alpha_[start + x] * weights_.alpha + 0.5F);  // NOLINT(bugprone-incorrect-roundings)
        std::memcpy(image.row<Sample>(y) + 4 * x + 3, &alpha, sizeof alpha);
      }
    }
  }

 private:
  const Sample* luma_;
  const Sample* alpha_;
  Weights weights_;
  ChromaRows<Sample> u_;
  ChromaRows<Sample> v_;
};

// Of red, green and blue, in 65536ths of a level.
using Coefficients = std::array<int, 3>;

constexpr Coefficients kLumaOfRgb{11966, 40254, 4064};
constexpr Coefficients kUOfRgb{-6596, -22188, 28784};
constexpr Coefficients kVOfRgb{28784, -26145, -2639};

int weighted(const Coefficients& by, uint32_t red, uint32_t green, uint32_t blue) {
  return by[0] * static_cast<int>(red) + by[1] * static_cast<int>(green) + by[2] * static_cast<int>(blue);
}

GLSHOT_VECTORISED void storeLuma(const uint32_t* __restrict pixels, int count, uint8_t* __restrict luma) {
  for (int x = 0; x < count; ++x)
    luma[x] =
        16 + ((weighted(kLumaOfRgb, pixels[x] & 255U, pixels[x] >> 8U & 255U, pixels[x] >> 16U & 255U) + 32768) >> 16);
}

GLSHOT_VECTORISED void storeChroma(const uint32_t* __restrict upper, const uint32_t* __restrict lower, int count,
                                   uint8_t* __restrict u, uint8_t* __restrict v) {
  for (ptrdiff_t x = 0; x < count; ++x) {
    const auto sum = [&](uint32_t mask) {
      return (upper[2 * x] & mask) + (upper[2 * x + 1] & mask) + (lower[2 * x] & mask) + (lower[2 * x + 1] & mask);
    };
    const uint32_t redAndBlue = sum(0xFF00FF);
    const uint32_t green = sum(0xFF00) >> 8U;
    u[x] = 128 + ((weighted(kUOfRgb, redAndBlue & 0xFFFFU, green, redAndBlue >> 16U) + 131072) >> 18);
    v[x] = 128 + ((weighted(kVOfRgb, redAndBlue & 0xFFFFU, green, redAndBlue >> 16U) + 131072) >> 18);
  }
}

}  // namespace

ByteBlock rgbaToYuv420(const Image& image, Size size, bool withAlpha) {
  const YuvLayout layout{.hasAlpha = withAlpha};
  const Size chroma = layout.chromaSize(size);
  ByteBlock planes = allocateBuffer(layout.frameBytes(size));
  uint8_t* const alpha = &planes[size.area() + 2 * chroma.area()];
  std::array<std::vector<uint32_t>, 2> rows;
  rows.fill(std::vector<uint32_t>(2 * chroma.width));
  for (int y = 0; y < 2 * chroma.height; ++y) {
    std::vector<uint32_t>& row = rows.at(y % 2);
    std::memcpy(row.data(), image.row(std::min(y, image.size.height - 1)), image.rowBytes());
    std::fill(row.begin() + image.size.width, row.end(), row[image.size.width - 1]);
    const ptrdiff_t start = ptrdiff_t{y} * size.width;
    if (y < size.height) storeLuma(row.data(), size.width, &planes[start]);
    if (y < size.height && withAlpha)
      std::transform(row.begin(), row.begin() + size.width, alpha + start, [](uint32_t pixel) { return pixel >> 24U; });
    uint8_t* const u = &planes[size.area() + ptrdiff_t{y / 2} * chroma.width];
    if (y % 2 == 1) storeChroma(rows[0].data(), rows[1].data(), chroma.width, u, u + chroma.area());
  }
  return planes;
}

std::optional<YuvLayout> YuvLayout::named(std::string_view pixelFormat) {
  const auto takes = [&](std::string_view start) {
    return pixelFormat.starts_with(start) && (pixelFormat.remove_prefix(start.size()), true);
  };
  YuvLayout layout{.hasAlpha = takes("yuva")};
  if (!layout.hasAlpha && !takes("yuvj") && !takes("yuv")) return std::nullopt;
  layout.halvesHeight = takes("420p");
  layout.halvesWidth = layout.halvesHeight || takes("422p");
  if (!layout.halvesWidth && !takes("444p")) return std::nullopt;
  layout.bits = takes("10le") ? 10 : takes("12le") ? 12 : takes("16le") ? 16 : 8;
  return pixelFormat.empty() ? std::optional(layout) : std::nullopt;
}

Size YuvLayout::chromaSize(Size size) const {
  return {halvesWidth ? (size.width + 1) / 2 : size.width, halvesHeight ? (size.height + 1) / 2 : size.height};
}

size_t YuvLayout::frameBytes(Size size) const {
  return (size.area() * (hasAlpha ? 2 : 1) + 2 * chromaSize(size).area()) * (bits == 8 ? 1 : 2);
}

Image yuvToRgba(const uint8_t* planes, Size size, YuvLayout layout, YuvCoding coding, bool bottomUp) {
  Image image = Image::allocate(size, 4, layout.bits == 8 ? SampleType::U8 : SampleType::U16, bottomUp);
  if (layout.bits == 8) {
    YuvConverter<uint8_t, uint32_t>(planes, size, layout, coding).fill(image);
  } else {
    YuvConverter<uint16_t, uint64_t>(planes, size, layout, coding).fill(image);
  }
  return image;
}

}  // namespace glshot
