#pragma once

#include <array>
#include <string>

#include "image/codecs/bytes.h"

namespace glshot {

enum BmpCoding : uint32_t { kBmpPlain, kBmpRunLength8, kBmpRunLength4, kBmpMasked };

struct BmpHeader {
  int32_t width = 0;
  int32_t height = 0;  // negative when the top row is first
  uint16_t bits = 0;
  uint32_t coding = kBmpPlain;
  std::array<uint32_t, 4> masks{};  // RGBA
  std::string palette;              // four bytes a colour

  [[nodiscard]] size_t rowBytes() const { return (static_cast<size_t>(width) * bits + 31) / 32 * 4; }

  // All that comes before the pixels, in version 4's form.
  [[nodiscard]] std::string serialise(size_t bytesAfter) const {
    constexpr size_t kFileHeaderBytes = 14;
    constexpr size_t kInfoBytes = 108;
    const size_t start = kFileHeaderBytes + kInfoBytes + palette.size();
    std::string bytes = "BM" + littleEndian<uint32_t>(start + bytesAfter, 0, start, kInfoBytes, width, height) +
                        littleEndian<uint16_t>(1, bits) +
                        littleEndian<uint32_t>(coding, 0, 0, 0, 0, 0, masks[0], masks[1], masks[2], masks[3]) + "BGRs";
    bytes.resize(kFileHeaderBytes + kInfoBytes);
    return bytes + palette;
  }
};

}  // namespace glshot
