#pragma once

#include "load/models/gltf/accessors.h"

// The parts of a glTF file that are read by themselves.
namespace glshot {

// Null for one that has nothing to draw.
std::shared_ptr<const MeshPrimitive> readPrimitive(const Json& primitive, GltfDocument& document,
                                                   AccessorReader& accessors);

Material readMaterial(const Json& material, GltfDocument& document);

bool isMaterialExtension(std::string_view name);

}  // namespace glshot
