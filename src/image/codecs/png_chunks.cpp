#include "image/codecs/png_chunks.h"

#include "base/hash.h"
#include "image/codecs/bytes.h"

namespace glshot {

bool PngChunk::isIntact() const { return checksumOf(data, checksumOf(type)) == bigEndianAt({data.end(), 4}, 0); }

PngChunk nextPngChunk(std::string_view file, size_t& offset) {
  const size_t length = bigEndianAt(file, offset);
  const std::string_view chunk = slice(file, offset, length + kPngChunkOverhead);
  offset += chunk.size();
  return {chunk.substr(4, 4), chunk.substr(8, length)};
}

std::string makePngChunk(std::string_view type, std::string_view data) {
  return bigEndian(data.size()).append(type).append(data).append(bigEndian(checksumOf(data, checksumOf(type))));
}

}  // namespace glshot
