#pragma once

#include <array>
#include <optional>
#include <vector>

#include "load/models/file.h"
#include "scene/scene.h"

namespace glshot {

// What the built-in shader can show of a mesh's material.
struct MeshMaterial {
  std::optional<Color> color;  // nothing where the file gives none
  std::optional<TextureBinding> texture;
  unsigned uvSet = 0;
  std::array<float, 6> uvTransform{1, 0, 0, 0, 1, 0};  // the rows of an affine map
  bool translucent = false;
  std::optional<double> alphaCutoff;
};

MeshMaterial readMeshMaterial(const MeshFile& file, unsigned index, InputFiles& files);

}  // namespace glshot
