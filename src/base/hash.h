#pragma once

#include <cstdint>
#include <string_view>

namespace glshot {

// A fast 64-bit digest, the same on every machine. Chain calls through `seed` to cover several pieces.
uint64_t hashBytes(std::string_view bytes, uint64_t seed = 0);

// The CRC-32 of what `before` covers, followed by `bytes`. Unlike hashBytes, it does not depend on where the pieces
// end.
uint32_t checksumOf(std::string_view bytes, uint32_t before = 0);

}  // namespace glshot
