#pragma once

#include <cstdint>
#include <span>

namespace glshot {

// As deflatePiece, but the only repeats that it looks for are long runs of zeros. Searching for others takes most of
// deflate's time, and gains little on the filtered rows of photographs and smooth shading.
size_t deflateRuns(std::span<const uint8_t> in, uint8_t* out);

}  // namespace glshot
