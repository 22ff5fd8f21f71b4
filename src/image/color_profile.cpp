#include "image/color_profile.h"

#include <lcms2.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/vectorised.h"
#include "image/convert.h"

namespace glshot {
namespace {

using IccProfile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;
using IccTransform = std::unique_ptr<void, decltype(&cmsDeleteTransform)>;

constexpr std::array kSrgbChromaticities{0.3127, 0.3290, 0.64, 0.33, 0.30, 0.60, 0.15, 0.06};

// Most programs write these numbers into every PNG, and mean sRGB by them.
bool isUsualGamma(const ColorProfile& profile) {
  const auto isNear = [](double a, double b) { return std::abs(a - b) < 0.005; };
  return isNear(profile.gamma.value_or(1 / 2.2), 1 / 2.2) &&
         std::ranges::equal(profile.chromaticities.value_or(kSrgbChromaticities), kSrgbChromaticities, isNear);
}

// Null if it is damaged.
IccProfile openProfile(const ColorProfile& profile) {
  if (!profile.icc.empty()) return {cmsOpenProfileFromMem(profile.icc.data(), profile.icc.size()), cmsCloseProfile};
  const std::array<double, 8> xy = profile.chromaticities.value_or(kSrgbChromaticities);
  const cmsCIExyY white{xy[0], xy[1], 1};
  const cmsCIExyYTRIPLE primaries{{xy[2], xy[3], 1}, {xy[4], xy[5], 1}, {xy[6], xy[7], 1}};
  const std::unique_ptr<cmsToneCurve, decltype(&cmsFreeToneCurve)> curve(
      cmsBuildGamma(nullptr, 1 / profile.gamma.value_or(1 / 2.2)), cmsFreeToneCurve);
  const std::array curves{curve.get(), curve.get(), curve.get()};
  return {cmsCreateRGBProfile(&white, &primaries, curves.data()), cmsCloseProfile};
}

// Null if the profile is not for pixels of the form `from`. The perceptual intent would move black, as browsers
// do not.
IccTransform transformToSrgb(const IccProfile& profile, cmsUInt32Number from, cmsUInt32Number to,
                             cmsUInt32Number flags) {
  const IccProfile srgb(cmsCreate_sRGBProfile(), cmsCloseProfile);
  return {
      profile ? cmsCreateTransform(profile.get(), from, srgb.get(), to, INTENT_RELATIVE_COLORIMETRIC, flags) : nullptr,
      cmsDeleteTransform};
}

// sRGB has many profiles, which differ in their rounding. They are known by what they do to a few colours.
bool changesColors(const IccProfile& profile, cmsUInt32Number from) {
  const IccTransform transform = transformToSrgb(profile, from | BYTES_SH(1), TYPE_RGBA_8, cmsFLAGS_NOOPTIMIZE);
  if (!transform) return false;
  std::vector<uint8_t> colors;
  for (const uint8_t grey : {4, 16, 40, 90, 160, 230}) colors.insert(colors.end(), {grey, grey, grey, 0});
  if (T_CHANNELS(from) == 3) colors.insert(colors.end(), {220, 40, 40, 0, 60, 220, 60, 0, 40, 40, 220, 0});
  std::vector<uint8_t> converted(colors.size());
  cmsDoTransform(transform.get(), colors.data(), converted.data(), colors.size() / 4);
  return !std::ranges::equal(colors, converted, [](int a, int b) { return std::abs(a - b) <= 1; });
}

using Rgb = std::array<float, 3>;
using RgbMatrix = std::array<Rgb, 3>;

float dot(const Rgb& a, const Rgb& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

RgbMatrix matrixToSrgb(int primaries) {
  if (primaries == ColorCodes::kBt2020)
    return {{{1.6605F, -0.5876F, -0.0729F}, {-0.1246F, 1.1329F, -0.0083F}, {-0.0182F, -0.1006F, 1.1188F}}};
  if (primaries == ColorCodes::kDisplayP3)
    return {{{1.2249F, -0.2249F, 0}, {-0.0421F, 1.0421F, 0}, {-0.0196F, -0.0786F, 1.0982F}}};
  return {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
}

// A function from 0 to 1, as a table.
class Curve {
 public:
  explicit Curve(double (*function)(double)) : values_(kSteps + 1) {
    for (int step = 0; step <= kSteps; ++step) values_[step] = static_cast<float>(function(1.0 * step / kSteps));
  }

  float operator()(float x) const {
    const int step = static_cast<int>(x * kSteps + 0.5F);  // NOLINT(bugprone-incorrect-roundings): clamped next
    return values_[std::min(std::max(step, 0), +kSteps)];
  }

 private:
  static constexpr int kSteps = 255 * 64;
  std::vector<float> values_;
};

// High dynamic range is measured in whites of ordinary video, which ITU-R BT.2408 puts at 203 cd/m2.
constexpr double kWhiteNits = 203;
constexpr float kBrightestHighlight = 1000 / kWhiteNits;

// To linear light. The formulas of PQ and HLG are those of ITU-R BT.2100.
const Curve& decodingOf(int transfer) {
  static const Curve linear([](double x) { return x; });
  static const Curve srgb([](double x) { return x <= 0.04045 ? x / 12.92 : std::pow((x + 0.055) / 1.055, 2.4); });
  static const Curve pq([](double x) {
    const double root = std::pow(x, 1 / 78.84375);
    return 10000 / kWhiteNits *
           std::pow(std::max(root - 0.8359375, 0.0) / (18.8515625 - 18.6875 * root), 1 / 0.1593017578125);
  });
  static const Curve hlg(
      [](double x) { return x <= 0.5 ? x * x / 3 : (std::exp((x - 0.55991073) / 0.17883277) + 0.28466892) / 12; });
  switch (transfer) {
    case ColorCodes::kLinear: return linear;
    case ColorCodes::kPq: return pq;
    case ColorCodes::kHlg: return hlg;
    default: return srgb;
  }
}

// The factor that leaves all below a knee alone, and bends the rest so that the brightest highlight is 1. `share` is
// of that highlight, beyond which the factor stays the same and colours are clipped.
double compressionOf(double share) {
  constexpr double kKnee = 0.6;
  constexpr double kTop = (kBrightestHighlight - kKnee) / (1 - kKnee);
  const double light = share * kBrightestHighlight;
  const double x = (light - kKnee) / (1 - kKnee);
  return x <= 0 ? 1 : (kKnee + (1 - kKnee) * x * (1 + x / (kTop * kTop)) / (1 + x)) / light;
}

struct CodeConversion {
  const Curve& decode;
  const Curve& encode;
  const Curve& hlgGain;  // by luminance: HLG holds the light of the scene, not of the screen
  const Curve& compression;
  RgbMatrix matrix;
};

CodeConversion conversionOf(ColorCodes codes) {
  static const Curve encode([](double x) { return x <= 0.0031308 ? x * 12.92 : 1.055 * std::pow(x, 1 / 2.4) - 0.055; });
  static const Curve hlgGain([](double luminance) { return kBrightestHighlight * std::pow(luminance, 0.2); });
  static const Curve compression(compressionOf);
  static const Curve one([](double) { return 1.0; });
  const bool isHlg = codes.transfer == ColorCodes::kHlg;
  const bool isHdr = isHlg || codes.transfer == ColorCodes::kPq;
  return {decodingOf(codes.transfer), encode, isHlg ? hlgGain : one, isHdr ? compression : one,
          matrixToSrgb(codes.primaries)};
}

constexpr int kRunPixels = 256;

// Each step goes over a run of pixels, since one pixel's steps would all wait for each other.
template <typename Sample>
GLSHOT_VECTORISED void convertCodedRun(Sample* pixels, int count, const CodeConversion& conversion) {
  constexpr float kFull = kFullSample<Sample>;
  const auto& [decode, encode, hlgGain, compression, matrix] = conversion;
  std::array<std::array<float, kRunPixels>, 3> rgb;
  std::array<float, kRunPixels> gain;
  for (int i = 0; i < count; ++i) {
    for (int c = 0; c < 3; ++c) rgb[c][i] = decode(pixels[4 * i + c] * (1 / kFull));
  }
  for (int i = 0; i < count; ++i) {
    const Rgb light{rgb[0][i], rgb[1][i], rgb[2][i]};
    gain[i] = dot({0.2627F, 0.6780F, 0.0593F}, light);
    for (int c = 0; c < 3; ++c) rgb[c][i] = dot(matrix[c], light);
  }
  for (int i = 0; i < count; ++i) gain[i] = hlgGain(gain[i]);
  for (int i = 0; i < count; ++i)
    gain[i] *= compression(gain[i] * std::max(std::max(rgb[0][i], rgb[1][i]), rgb[2][i]) * (1 / kBrightestHighlight));
  for (int i = 0; i < count; ++i) {
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is never negative
    for (int c = 0; c < 3; ++c) pixels[4 * i + c] = static_cast<Sample>(encode(gain[i] * rgb[c][i]) * kFull + 0.5F);
  }
}

bool isSrgb(ColorCodes codes) {
  return codes.primaries != ColorCodes::kBt2020 && codes.primaries != ColorCodes::kDisplayP3 &&
         codes.transfer != ColorCodes::kLinear && codes.transfer != ColorCodes::kPq &&
         codes.transfer != ColorCodes::kHlg;
}

}  // namespace

Image convertToSrgb(Image image, const ColorProfile& profile) {
  if (profile.codes) {
    if (isSrgb(*profile.codes)) return image;
    Image rgba = toRgba(image, image.type);
    convertToSrgb(rgba, *profile.codes);
    return rgba;
  }
  if (profile.icc.empty() && isUsualGamma(profile)) return image;
  const IccProfile opened = openProfile(profile);
  const bool isGrey = opened && cmsGetColorSpace(opened.get()) == cmsSigGrayData && image.channels < 3;
  const cmsUInt32Number from = isGrey ? COLORSPACE_SH(PT_GRAY) | CHANNELS_SH(1) | EXTRA_SH(3)
                                      : COLORSPACE_SH(PT_RGB) | CHANNELS_SH(3) | EXTRA_SH(1);
  if (!changesColors(opened, from)) return image;

  // The library's short cuts are exact only for 8-bit colour.
  const bool isDeep = image.type == SampleType::U16;
  const IccTransform transform =
      transformToSrgb(opened, from | BYTES_SH(isDeep ? 2 : 1), isDeep ? TYPE_RGBA_16 : TYPE_RGBA_8,
                      isDeep || isGrey ? cmsFLAGS_NOOPTIMIZE : 0);
  if (!transform) return image;
  Image rgba = toRgba(image, image.type);
  cmsDoTransform(transform.get(), rgba.bytes.get(), rgba.bytes.get(), rgba.size.area());
  return rgba;
}

std::optional<Image> inksToSrgb(const Image& inks, const ColorProfile& profile) {
  const IccTransform transform = transformToSrgb(openProfile(profile), TYPE_CMYK_8_REV, TYPE_RGB_8, 0);
  if (!transform || inks.channels != 4) return std::nullopt;
  Image rgb = Image::allocate(inks.size, 3, SampleType::U8);
  cmsDoTransform(transform.get(), inks.bytes.get(), rgb.bytes.get(), inks.size.area());
  return rgb;
}

void convertToSrgb(Image& rgba, ColorCodes codes) {
  if (isSrgb(codes)) return;
  const CodeConversion conversion = conversionOf(codes);
  for (int64_t done = 0; done < rgba.size.area(); done += kRunPixels) {
    const int count = static_cast<int>(std::min<int64_t>(kRunPixels, rgba.size.area() - done));
    uint8_t* run = &rgba.bytes[done * rgba.pixelBytes()];
    rgba.type == SampleType::U8 ? convertCodedRun(run, count, conversion)
                                : convertCodedRun(reinterpret_cast<uint16_t*>(run), count, conversion);
  }
}

}  // namespace glshot
