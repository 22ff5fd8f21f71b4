#pragma once

#include <cstdint>

#include "scene/formats.h"

// Numbers as buffers and textures store them.
namespace glshot {

struct Half {
  uint16_t bits;
};

// Calls `action` with a zero of the C++ type that stores `type`.
template <typename Action>
auto withScalarType(ScalarType type, Action&& action) {
  switch (type) {
    case ScalarType::Half: return action(Half{});
    case ScalarType::Byte: return action(int8_t{});
    case ScalarType::UByte: return action(uint8_t{});
    case ScalarType::Short: return action(int16_t{});
    case ScalarType::UShort: return action(uint16_t{});
    case ScalarType::Int: return action(int32_t{});
    case ScalarType::UInt: return action(uint32_t{});
    default: return action(float{});
  }
}

// A normalized integer comes back as a shader would see it.
double loadNumber(const char* source, ScalarType type, bool normalized = false);

float linearOfSrgb(float value);

}  // namespace glshot
