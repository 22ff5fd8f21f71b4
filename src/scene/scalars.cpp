#include "scene/scalars.h"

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

}  // namespace glshot
