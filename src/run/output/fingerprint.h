#pragma once

#include <cstdint>
#include <string>

#include "run/output/sink.h"

// What --resume knows a finished file by: a digest of everything that decides its content, and of nothing else.
namespace glshot {

// Covers the program's version, the resolved scene with the bytes of its files, and the encoding.
uint64_t digestOfScene(const SinkContext& context);

// A video's range is all its frames, and a picture's is its own.
std::string fingerprintOf(uint64_t sceneDigest, Size size, FrameRange frames);

}  // namespace glshot
