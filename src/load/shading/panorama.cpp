#include "load/shading/panorama.h"

#include <cmath>
#include <glm/glm.hpp>
#include <numbers>

#include "image/convert.h"
#include "image/decode.h"
#include "scene/scalars.h"

namespace glshot {
namespace {

constexpr float kHalfTurn = std::numbers::pi_v<float>;

// A rectangle that faces the room's centre from one unit away.
class SoftBox {
 public:
  SoftBox(float azimuth, float elevation, glm::vec2 halfSides, float radiance)
      : halfSides_(halfSides), radiance_(radiance) {
    const glm::vec2 angles = glm::radians(glm::vec2(azimuth, elevation));
    const glm::vec3 across(std::cos(angles.x), 0, -std::sin(angles.x));
    const glm::vec3 out(-across.z * std::cos(angles.y), std::sin(angles.y), across.x * std::cos(angles.y));
    axes_ = {across, glm::cross(out, across), out};
  }

  [[nodiscard]] float towards(const glm::vec3& direction) const {
    constexpr float kSoftEdge = 0.25F;
    const glm::vec3 local = direction * axes_;
    if (local.z < 0.5F) return 0;
    const glm::vec2 outwards = glm::abs(glm::vec2(local) / (local.z * halfSides_));
    const glm::vec2 share = 1.0F - glm::smoothstep(1 - kSoftEdge, 1 + kSoftEdge, outwards);
    return radiance_ * share.x * share.y;
  }

 private:
  glm::mat3 axes_;
  glm::vec2 halfSides_;
  float radiance_;
};

}  // namespace

glm::vec3 Panorama::sample(glm::vec2 place) const {
  const float x = place.x * static_cast<float>(size.width) - 0.5F + static_cast<float>(size.width);
  const float y =
      std::clamp(place.y * static_cast<float>(size.height) - 0.5F, 0.0F, static_cast<float>(size.height - 1));
  const int left = static_cast<int>(x) % size.width;
  const int right = left + 1 < size.width ? left + 1 : 0;
  const int below = static_cast<int>(y);
  const int above = std::min(below + 1, size.height - 1);
  const glm::vec2 share = glm::vec2(x, y) - glm::vec2(static_cast<int>(x), below);
  return glm::mix(glm::mix(at(left, below), at(right, below), share.x),
                  glm::mix(at(left, above), at(right, above), share.x), share.y);
}

glm::vec3 Panorama::towards(const glm::vec3& direction) const {
  return sample(0.5F + glm::vec2(std::atan2(direction.z, direction.x) / 2, std::asin(direction.y)) / kHalfTurn);
}

std::vector<glm::vec2> Panorama::anglesOf(int count, int halfTurns) {
  std::vector<glm::vec2> angles;
  angles.reserve(count);
  for (int step = 0; step < count; ++step) {
    const double angle = ((step + 0.5) / count - 0.5) * halfTurns * std::numbers::pi;
    angles.emplace_back(std::cos(angle), std::sin(angle));
  }
  return angles;
}

Panorama decodePanorama(const DeferredFile& file) {
  constexpr float kBrightest = 1e9F;
  const Image image = decodeImage(file.bytes(), file.path(), file.namedAt(), limits::kTexturePixels);
  Panorama panorama{image.size, std::vector<glm::vec3>(image.size.area())};
  for (int y = 0; y < image.size.height; ++y)
    convertRow(image, image.size.height - 1 - y, {3, SampleType::F32},
               &panorama.texels[size_t{1} * y * image.size.width]);
  for (glm::vec3& texel : panorama.texels) {
    for (int channel = 0; channel < 3; ++channel) {
      float& value = texel[channel];
      // NaN becomes black.
      value = image.type != SampleType::F32 ? linearOfSrgb(value) : value > 0 ? std::min(value, kBrightest) : 0;
    }
  }
  return panorama;
}

Panorama studioPanorama() {
  // Together they give a white surface nearly its full brightness from the front, and about half from any other side.
  const std::array lamps{SoftBox(-25, 38, {0.38F, 0.30F}, 4.8F), SoftBox(75, 12, {0.18F, 0.40F}, 1.6F),
                         SoftBox(165, 30, {0.40F, 0.25F}, 3.6F), SoftBox(-105, 8, {0.14F, 0.45F}, 2.6F)};
  constexpr float kFloor = 0.22F;
  constexpr float kWall = 0.36F;
  constexpr float kCeiling = 0.55F;
  Panorama studio{{256, 128}};
  studio.texels.reserve(studio.size.area());
  studio.forEachDirection([&](int, int, const glm::vec3& direction) {
    float light = glm::mix(kFloor, kWall, glm::smoothstep(-0.25F, 0.05F, direction.y)) +
                  (kCeiling - kWall) * glm::smoothstep(0.1F, 1.0F, direction.y);
    for (const SoftBox& lamp : lamps) light += lamp.towards(direction);
    studio.texels.emplace_back(light);
  });
  return studio;
}

Panorama resized(const Panorama& panorama, Size size) {
  const glm::ivec2 samples((panorama.size.width - 1) / size.width + 1, (panorama.size.height - 1) / size.height + 1);
  const glm::vec2 steps = glm::vec2(samples) * glm::vec2(size.width, size.height);
  Panorama result{size, std::vector<glm::vec3>(size.area(), glm::vec3(0))};
  for (int y = 0; y < size.height * samples.y; ++y) {
    for (int x = 0; x < size.width * samples.x; ++x) {
      result.texels[size_t{1} * (y / samples.y) * size.width + x / samples.x] +=
          panorama.sample((glm::vec2(x, y) + 0.5F) / steps) / static_cast<float>(samples.x * samples.y);
    }
  }
  return result;
}

}  // namespace glshot
