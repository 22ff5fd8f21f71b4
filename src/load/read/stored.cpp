#include "load/read/stored.h"

#include <bit>
#include <cmath>
#include <cstring>
#include <glm/gtc/packing.hpp>

namespace glshot {
namespace {

static_assert(std::endian::native == std::endian::little, "binary files are handed to the driver as they are");

constexpr double kLargestHalf = 65504;

double nextWithin(NumberScanner& numbers, double lowest, double highest, bool whole) {
  const double value = numbers.next();
  if (value >= lowest && value <= highest && (!whole || value == std::floor(value))) return value;
  throw wrongValue(numbers.current(), describeRange(lowest, highest, whole) + " here");
}

}  // namespace

void storeNext(NumberScanner& numbers, ScalarType type, char* destination) {
  withScalarType(type, [&]<typename Stored>(Stored stored) {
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

}  // namespace glshot
