#pragma once

#include <cstdint>
#include <string_view>

namespace glshot {

// A fast 64-bit digest, the same on every machine. Chain calls through `seed` to cover several pieces.
uint64_t hashBytes(std::string_view bytes, uint64_t seed = 0);

}  // namespace glshot
