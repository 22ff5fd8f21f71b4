#pragma once

#include <string>

#include "load/json/numbers.h"
#include "scene/scalars.h"

// Numbers as buffers and textures store them.
namespace glshot {

// Writes the scanner's next number to `destination`. Bad input if `type` cannot hold it.
void storeNext(NumberScanner& numbers, ScalarType type, char* destination);

// All `count` numbers of a list, back to back.
std::string storeNumbers(const Json& list, size_t count, ScalarType type);

// As storeNumbers, but formats such as rgb565 put a texel's numbers into one word.
std::string storeTexels(const Json& list, size_t texels, const PixelFormat& format);

}  // namespace glshot
