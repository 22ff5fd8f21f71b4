#pragma once

#include "base/geometry.h"
#include "image/codecs/bytes.h"

// The RIFF container of WebP, in its extended form.
namespace glshot {

constexpr size_t kWebpStartBytes = 12;       // "RIFF", the length of the rest, and "WEBP"
constexpr size_t kWebpChunkHeaderBytes = 8;  // type and length

enum WebpFeature : uint8_t { kWebpAnimation = 2, kWebpAlpha = 16, kWebpProfile = 32 };

inline std::string threeBytes(uint32_t value) { return littleEndian<uint32_t>(value).substr(0, 3); }

inline std::string makeWebpChunk(std::string_view type, std::string_view data) {
  return std::string(type).append(littleEndian<uint32_t>(data.size())).append(data).append(data.size() % 2, '\0');
}

// The start of a file, up to the end of its first chunk.
inline std::string webpHeader(Size size, uint8_t features, size_t bytesAfter) {
  const std::string canvas = makeWebpChunk(
      "VP8X", littleEndian<uint32_t>(features) + threeBytes(size.width - 1) + threeBytes(size.height - 1));
  return "RIFF" + littleEndian<uint32_t>(4 + canvas.size() + bytesAfter) + "WEBP" + canvas;
}

}  // namespace glshot
