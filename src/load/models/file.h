#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/input_files.h"

struct aiScene;

namespace glshot {

enum class MeshFormat { Obj, Gltf, Ply, Stl };

std::optional<MeshFormat> meshFormatOf(const Path& path);

// A mesh file as assimp read it. It is whole, every index is in range and no face has more than three corners.
struct MeshFile {
  Path path;
  MeshFormat format = MeshFormat::Obj;
  std::shared_ptr<const aiScene> scene;
  std::set<std::string> colouredMaterials;  // of OBJ: those with a Kd line, since assimp invents one for the rest

  // Where a file that the mesh names lies.
  [[nodiscard]] Path locate(std::string_view written) const;
};

MeshFile readMeshFile(const Path& path, const Location& namedAt, InputFiles& files);

}  // namespace glshot
