#pragma once

#include <string>
#include <string_view>

namespace glshot {

constexpr std::string_view kPngSignature = "\x89PNG\r\n\x1A\n";
constexpr size_t kPngChunkOverhead = 12;  // length, type and checksum

enum PngFilter { kFilterNone, kFilterSub, kFilterUp, kFilterAverage, kFilterPaeth, kFilterCount };

// Points into a file.
struct PngChunk {
  std::string_view type;
  std::string_view data;

  [[nodiscard]] bool isIntact() const;
};

// Moves `offset` past the chunk. Throws UnreadableImage if the file ends first.
PngChunk nextPngChunk(std::string_view file, size_t& offset);

std::string makePngChunk(std::string_view type, std::string_view data);

}  // namespace glshot
