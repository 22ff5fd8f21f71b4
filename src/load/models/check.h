#pragma once

#include <string>

#include "base/error.h"

// assimp fills the gaps of a damaged file with zeros, believes its counts and passes over what it cannot decode. These
// checks come first, and throw bad input for a file that it would misread.
namespace glshot {

// These return the file as assimp reads it rightly: plain lines, lower-case keywords, nothing that it trips over.
std::string checkObj(const std::shared_ptr<const TextFile>& file);
std::string checkPly(const std::shared_ptr<const TextFile>& file);
std::string checkStl(TextFile file);

// Of a .gltf or a .glb.
void checkGltf(const TextFile& file);

// Throws if `vertices` is past the limit.
void requireMeshVertices(uint64_t vertices, const Location& file);

[[nodiscard]] Error damagedMesh(const Location& where, std::string_view cause);

}  // namespace glshot
