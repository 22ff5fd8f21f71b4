#pragma once

#include <span>
#include <string_view>

#include "image/encode.h"

namespace glshot {

constexpr std::string_view kZlibHeader = "\x78\x01";
constexpr std::string_view kLastDeflateBlock("\x03\x00", 2);  // an empty one

// Data that shrinks this many times is mostly runs.
constexpr size_t kFlatRatio = 24;

// Room enough for deflatePiece, and for deflateRuns, whose codes have up to 15 bits.
constexpr size_t deflatedBound(size_t bytes) { return 2 * bytes + 1024; }

// Compresses one piece of a deflate stream, and returns its length. A piece needs none before it and ends on a whole
// byte, so pieces made on different threads can be joined.
size_t deflatePiece(std::span<const uint8_t> in, uint8_t* out, Compression compression);

// zlib's checksum, Adler-32, of one or more pieces.
struct ZlibChecksum {
  uint32_t value = 1;
  size_t bytes = 0;

  static ZlibChecksum of(std::span<const uint8_t> piece);
  void append(const ZlibChecksum& next);
};

}  // namespace glshot
