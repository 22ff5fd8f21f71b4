#pragma once

#include <cstddef>
#include <cstdint>

#include "image/codecs/png_chunks.h"

namespace glshot {

// Rebuilds a row of `count` bytes from what the file stores and the row above. Up to seven bytes past the end of each
// row are touched.
void unfilterRow(PngFilter filter, const uint8_t* stored, const uint8_t* above, uint8_t* row, size_t count,
                 size_t pixelBytes);

}  // namespace glshot
