#include "scene/scalars.h"

#include <cmath>
#include <cstring>
#include <glm/gtc/packing.hpp>

namespace glshot {

double loadNumber(const char* source, ScalarType type, bool normalized) {
  return withScalarType(type, [&]<typename Stored>(Stored stored) -> double {
    std::memcpy(&stored, source, sizeof stored);
    if constexpr (std::is_same_v<Stored, Half>) {
      return glm::unpackHalf1x16(stored.bits);
    } else if constexpr (std::is_integral_v<Stored>) {
      return normalized ? static_cast<double>(stored) / std::numeric_limits<Stored>::max() : stored;
    } else {
      return stored;
    }
  });
}

float linearOfSrgb(float value) {
  return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
}

}  // namespace glshot
