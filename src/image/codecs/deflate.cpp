#include "image/codecs/deflate.h"

#include <isa-l/igzip_lib.h>
#include <zlib.h>

#include <algorithm>

namespace glshot {
namespace {

size_t deflateWithIsal(std::span<const uint8_t> in, uint8_t* out, int windowBits) {
  const ByteBlock memory = allocateBuffer(sizeof(isal_zstream) + ISAL_DEF_LVL2_DEFAULT);
  auto* stream = new (memory.get()) isal_zstream;
  isal_deflate_init(stream);
  stream->level = 2;  // as fast as level 1, and a little smaller
  stream->hist_bits = windowBits;
  stream->level_buf = &memory[sizeof(isal_zstream)];
  stream->level_buf_size = ISAL_DEF_LVL2_DEFAULT;
  stream->flush = SYNC_FLUSH;
  stream->next_in = const_cast<uint8_t*>(in.data());
  stream->next_out = out;
  stream->avail_out = deflatedBound(in.size());
  // When ISA-L 2.30's main loop starts a stream, the stream's address gets into its hash table, and now and then into
  // the output. A first part too short for that loop keeps the bytes the same from run to run.
  const size_t firstPart = std::min<size_t>(in.size(), 8);
  for (const size_t part : {firstPart, in.size() - firstPart}) {
    stream->avail_in = part;
    if (isal_deflate(stream) != COMP_OK || stream->avail_in > 0 || stream->avail_out == 0) {
      throw environmentFailure({}, "ISA-L could not compress the picture");
    }
  }
  return stream->total_out;
}

// In a long run, ISA-L copies from 258 bytes back, and spends most of its bits on saying so. A window shorter than that
// makes flat pictures up to three times smaller, and they take little time to try twice.
size_t deflateFast(std::span<const uint8_t> in, uint8_t* out) {
  constexpr int kShortWindowBits = 8;
  const size_t length = deflateWithIsal(in, out, ISAL_DEF_MAX_HIST_BITS);
  if (length * kFlatRatio > in.size()) return length;
  const ByteBlock other = allocateBuffer(deflatedBound(in.size()));
  const size_t otherLength = deflateWithIsal(in, other.get(), kShortWindowBits);
  if (otherLength < length) std::copy_n(other.get(), otherLength, out);
  return std::min(length, otherLength);
}

size_t deflateWithZlib(std::span<const uint8_t> in, uint8_t* out, int level) {
  z_stream stream{};
  stream.next_in = const_cast<uint8_t*>(in.data());
  stream.avail_in = in.size();
  stream.next_out = out;
  stream.avail_out = deflatedBound(in.size());
  const bool isDone = deflateInit2(&stream, level, Z_DEFLATED, -MAX_WBITS, MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY) == Z_OK &&
                      deflate(&stream, Z_SYNC_FLUSH) == Z_OK && stream.avail_out > 0;
  deflateEnd(&stream);
  if (!isDone) throw environmentFailure({}, "zlib could not compress the picture");
  return stream.total_out;
}

// The best level is many times slower than the default one, except on flat pictures, where it also gains most.
size_t deflateSmall(std::span<const uint8_t> in, uint8_t* out) {
  const bool isFlat = deflateWithIsal(in, out, ISAL_DEF_MAX_HIST_BITS) * kFlatRatio <= in.size();
  return deflateWithZlib(in, out, isFlat ? Z_BEST_COMPRESSION : Z_DEFAULT_COMPRESSION);
}

}  // namespace

size_t deflatePiece(std::span<const uint8_t> in, uint8_t* out, Compression compression) {
  return compression == Compression::Fast ? deflateFast(in, out) : deflateSmall(in, out);
}

ZlibChecksum ZlibChecksum::of(std::span<const uint8_t> piece) {
  return {isal_adler32(1, piece.data(), piece.size()), piece.size()};
}

void ZlibChecksum::append(const ZlibChecksum& next) {
  value = adler32_combine(value, next.value, static_cast<z_off_t>(next.bytes));
  bytes += next.bytes;
}

}  // namespace glshot
