#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "scene/scene.h"

namespace glshot {

// What one draw shows of a mesh file. Node transforms are applied, and the base colour is part of a_color.
struct MeshPart {
  Geometry geometry;                      // a_position, a_color and, where the part has them, a_normal and a_texcoord
  std::optional<TextureBinding> texture;  // the base colour, for u_tex0
  bool translucent = false;               // its material asks for alpha blending; such parts come last
  std::optional<double> alphaCutoff;      // fragments of less alpha are dropped, and the rest are opaque
};

struct Mesh {
  std::vector<MeshPart> parts;
};

bool hasMeshExtension(const Path& path);

Mesh loadMesh(const Path& path, const Location& namedAt, InputFiles& files);

}  // namespace glshot
