#include "load/read/stored.h"

#include <bit>
#include <cmath>
#include <cstring>
#include <glm/gtc/packing.hpp>

namespace glshot {
namespace {

static_assert(std::endian::native == std::endian::little, "binary files are handed to the driver as they are");

constexpr double kLargestHalf = 65504;

struct Half {
  uint16_t bits;
};

// Calls `action` with a zero of the C++ type that stores `type`.
template <typename Action>
auto withType(ScalarType type, Action&& action) {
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

double nextWithin(NumberScanner& numbers, double lowest, double highest, bool whole) {
  const double value = numbers.next();
  if (value >= lowest && value <= highest && (!whole || value == std::floor(value))) return value;
  throw wrongValue(numbers.current(), describeRange(lowest, highest, whole) + " here");
}

}  // namespace

void storeNext(NumberScanner& numbers, ScalarType type, char* destination) {
  withType(type, [&]<typename Stored>(Stored stored) {
    if constexpr (std::is_same_v<Stored, Half>) {
      stored.bits = glm::packHalf1x16(static_cast<float>(nextWithin(numbers, -kLargestHalf, kLargestHalf, false)));
    } else {
      using Limits = std::numeric_limits<Stored>;
      stored = static_cast<Stored>(nextWithin(numbers, Limits::lowest(), Limits::max(), Limits::is_integer));
    }
    std::memcpy(destination, &stored, sizeof stored);
  });
}

std::string storeNumbers(const Json& list, size_t count, ScalarType type) {
  const size_t width = bytesOf(type);
  std::string bytes(count * width, '\0');
  NumberScanner numbers(list);
  for (size_t at = 0; at < bytes.size(); at += width) storeNext(numbers, type, &bytes[at]);
  return bytes;
}

std::string storeTexels(const Json& list, size_t texels, const PixelFormat& format) {
  if (!format.isPacked()) return storeNumbers(list, texels * format.channelCount(), format.scalarType());
  std::string bytes(texels * sizeof(uint16_t), '\0');
  NumberScanner numbers(list);
  for (size_t at = 0; at < bytes.size(); at += sizeof(uint16_t)) {
    uint16_t word = 0;
    for (int channel = 0; channel < format.channelCount(); ++channel) {
      const int highest = format.fullScale(channel);
      word = static_cast<uint16_t>(word * (highest + 1) + nextWithin(numbers, 0, highest, true));
    }
    std::memcpy(&bytes[at], &word, sizeof word);
  }
  return bytes;
}

double loadNumber(const char* source, ScalarType type, bool normalized) {
  return withType(type, [&]<typename Stored>(Stored stored) -> double {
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
