#pragma once

#include <cstddef>
#include <cstdint>

// glshot's own limits, which docs/limits.md lists. Passing one is bad input, refused before anything large is made.
namespace glshot::limits {

constexpr size_t kMebibyte = size_t{1} << 20U;

constexpr size_t kJsonBytes = 256 * kMebibyte;
constexpr int kJsonDepth = 64;
constexpr size_t kJsonValues = 2'000'000;  // a list of numbers counts as one
constexpr size_t kExtendsDepth = 64;
constexpr size_t kVariants = 100'000;
constexpr size_t kDraws = 250'000;
constexpr int64_t kDrawVertices = 1'000'000'000;  // of all its instances
constexpr int kRepeats = 1'000'000;
constexpr int kIncludeDepth = 64;
constexpr size_t kShaderBytes = 16 * kMebibyte;  // after includes are expanded
constexpr size_t kMacroBytes = 16 * kMebibyte;   // all that a shader's macros produce, on the way too
constexpr size_t kMacroParameters = 256;
constexpr int kShaderNesting = 1000;                   // brackets, blocks, structs and macro calls
constexpr int kShaderChain = 10'000;                   // operations of one expression, or "else if"s
constexpr size_t kDriverShaderBytes = 64 * kMebibyte;  // with the code that glshot adds
constexpr int kCallNumbers = 1024;                     // in the value of one call
constexpr size_t kImageFileBytes = 2047 * kMebibyte;
constexpr int kImageSide = 1'000'000;
constexpr int64_t kTexturePixels = int64_t{16384} * 16384;
constexpr size_t kMeshFileBytes = 1024 * kMebibyte;
constexpr uint64_t kMeshVertices = 50'000'000;  // three a triangle, for every node that shows it
constexpr size_t kMeshUnpackedBytes = 4096 * kMebibyte;
constexpr int kMeshNodeDepth = 256;
constexpr size_t kMeshLights = 128;  // what the smallest uniform block of ES 3.0 holds; more only get a warning
constexpr size_t kBufferBytes = 1024 * kMebibyte;
constexpr int kVertexStride = 2048;                      // what every ES 3.1 driver takes
constexpr size_t kSceneMemoryBytes = 16384 * kMebibyte;  // buffers and targets together
constexpr int kSamples = 1024;
constexpr int kOutputSide = 65535;
constexpr int64_t kOutputPixels = 500'000'000;
constexpr int kFrames = 10'000'000;  // of one input, over its variants and sizes
constexpr size_t kTextureCombinations = 1'000'000;

}  // namespace glshot::limits
