#include "render/surfaces/output_alpha.h"

#include <algorithm>
#include <limits>
#include <span>

#include "base/vectorised.h"

namespace glshot {
namespace {

bool keepsOpaque(const DrawState& state) {
  const Blend& blend = state.blend;
  if (!state.colorMask[3] || blend.equationAlpha == BlendEquation::Max) return true;
  return blend.equationAlpha == BlendEquation::Add &&
         (blend.dstAlpha == BlendFactor::One ||
          (blend.srcAlpha == BlendFactor::One && blend.dstAlpha == BlendFactor::OneMinusSrcAlpha));
}

template <typename Sample>
constexpr Sample kOpaque = std::is_integral_v<Sample> ? std::numeric_limits<Sample>::max() : 1;

// Unlike std::lround, this vectorises.
int nearest(float positive) { return static_cast<int>(2 * positive + 1) / 2; }

template <typename Out>
GLSHOT_VECTORISED void divideIntegers(const uint16_t* __restrict in, Out* __restrict out, size_t pixels) {
  constexpr float kFull = kOpaque<Out>;
  for (size_t at = 0; at < 4 * pixels; at += 4) {
    const int alpha = in[at + 3];
    // Under alpha 0 the colour is kept as it is.
    const int divisor = alpha + (alpha == 0) * kOpaque<uint16_t>;
    const float scale = kFull / static_cast<float>(divisor);
    // Added light can exceed alpha.
    for (size_t channel = 0; channel < 3; ++channel)
      out[at + channel] = nearest(std::min<int>(in[at + channel], divisor) * scale);
    out[at + 3] = nearest(alpha * (kFull / kOpaque<uint16_t>));
  }
}

void divideFloats(const float* __restrict in, float* __restrict out, size_t pixels) {
  for (size_t at = 0; at < 4 * pixels; at += 4) {
    // Nothing clamps a float surface, so added alphas pass 1.
    const float alpha = std::clamp(in[at + 3], 0.0F, 1.0F);
    for (size_t channel = 0; channel < 3; ++channel) out[at + channel] = in[at + channel] / (alpha > 0 ? alpha : 1);
    out[at + 3] = alpha;
  }
}

template <typename Sample>
void setAlpha(Image& image) {
  auto* samples = reinterpret_cast<Sample*>(image.bytes.get());
  if constexpr (sizeof(Sample) == 1) {
    // Whole words vectorise, and single bytes do not.
    for (uint32_t& pixel : std::span(reinterpret_cast<uint32_t*>(samples), image.size.area())) pixel |= 0xFF000000U;
  } else {
    for (int64_t pixel = 0; pixel < image.size.area(); ++pixel) samples[4 * pixel + 3] = kOpaque<Sample>;
  }
}

}  // namespace

bool needsPremultipliedOutput(const Scene& scene) {
  bool mixes = scene.samples > 1;
  bool staysOpaque = scene.background[3] == 1;
  for (const Pass& pass : scene.passes) {
    if (!pass.targets.empty() || pass.dispatch) continue;
    staysOpaque = staysOpaque && (!pass.clear || (*pass.clear)[3] == 1);
    for (const Draw& draw : pass.draws) {
      mixes = mixes || draw.state.blend != Blend{};
      staysOpaque = staysOpaque && keepsOpaque(draw.state);
    }
  }
  return mixes && !staysOpaque && !scene.opaque;
}

Color premultiplied(const Color& color) {
  return {color[0] * color[3], color[1] * color[3], color[2] * color[3], color[3]};
}

bool leavePremultiplied(DrawState& state) {
  if (state.blend != Blend{}) return true;
  const auto [red, green, blue, alpha] = state.colorMask;
  if (alpha && !(red && green && blue)) return false;
  state.blend = {.src = alpha ? BlendFactor::SrcAlpha : BlendFactor::DstAlpha};
  return true;
}

bool drawsOnStraightOutput(const Scene& scene) {
  const auto needsStraight = [](const Draw& draw) {
    DrawState state = draw.state;
    return !leavePremultiplied(state);
  };
  return std::ranges::any_of(scene.passes, [&](const Pass& pass) {
    return pass.targets.empty() && !pass.dispatch && std::ranges::any_of(pass.draws, needsStraight);
  });
}

bool mayLeaveRange(const Blend& blend) {
  using enum BlendFactor;
  const bool colorMixes = blend.dst == Zero || (blend.src == SrcAlpha && blend.dst == OneMinusSrcAlpha);
  const bool alphaMixes = blend.dstAlpha == Zero || (blend.srcAlpha == One && blend.dstAlpha == OneMinusSrcAlpha);
  return !colorMixes || !alphaMixes || blend.equation != BlendEquation::Add ||
         blend.equationAlpha != BlendEquation::Add;
}

Image unpremultiply(const Image& image, SampleType type) {
  if (image.type == SampleType::U8) return unpremultiply(toRgba(image, SampleType::U16, image.bottomUp), type);
  if (image.type == SampleType::F32) type = SampleType::F32;
  Image straight = Image::allocate(image.size, 4, type, image.bottomUp);
  const auto* words = reinterpret_cast<const uint16_t*>(image.bytes.get());
  uint8_t* out = straight.bytes.get();
  switch (type) {
    case SampleType::U8: divideIntegers(words, out, image.size.area()); break;
    case SampleType::U16: divideIntegers(words, reinterpret_cast<uint16_t*>(out), image.size.area()); break;
    case SampleType::F32:
      divideFloats(reinterpret_cast<const float*>(words), reinterpret_cast<float*>(out), image.size.area());
      break;
  }
  return straight;
}

void makeOpaque(Image& rgba) {
  switch (rgba.type) {
    case SampleType::U8: return setAlpha<uint8_t>(rgba);
    case SampleType::U16: return setAlpha<uint16_t>(rgba);
    case SampleType::F32: return setAlpha<float>(rgba);
  }
}

}  // namespace glshot
