#include "image/codecs/png_chunks.h"

#include <isa-l/crc.h>

#include "image/codecs/bytes.h"

namespace glshot {
namespace {

uint32_t checksumOf(std::string_view type, std::string_view data) {
  return crc32_gzip_refl(crc32_gzip_refl(0, bytesIn(type), type.size()), bytesIn(data), data.size());
}

}  // namespace

bool PngChunk::isIntact() const { return checksumOf(type, data) == bigEndianAt({data.end(), 4}, 0); }

PngChunk nextPngChunk(std::string_view file, size_t& offset) {
  const size_t length = bigEndianAt(file, offset);
  const std::string_view chunk = slice(file, offset, length + kPngChunkOverhead);
  offset += chunk.size();
  return {chunk.substr(4, 4), chunk.substr(8, length)};
}

std::string makePngChunk(std::string_view type, std::string_view data) {
  return bigEndian(data.size()).append(type).append(data).append(bigEndian(checksumOf(type, data)));
}

}  // namespace glshot
