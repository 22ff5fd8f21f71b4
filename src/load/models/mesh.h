#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "load/models/model.h"

// A model made ready for draws: posed, with node transforms applied, and with its images bound.
namespace glshot {

struct MeshOptions {
  std::optional<size_t> clip;  // nothing: the rest pose
  bool isPhysical = false;     // for the shaders of shaders/models/, which take linear colours and every map

  auto operator<=>(const MeshOptions&) const = default;
};

struct BoundMap {
  std::shared_ptr<const TextureBinding> binding;
  std::string coordinates;  // the attribute's name
  double amount = 1;
};

// What one draw shows.
struct MeshPart {
  // a_position and a_color, which includes the base colour, and where the part has them a_normal, a_texcoord,
  // glshot_tangent and the further coordinates of its maps.
  Geometry geometry;
  const Material* material = nullptr;
  std::map<std::string_view, BoundMap> maps;
  double nodeScale = 1;
  Transform centre;  // takes the origin to the middle of a part that is blended
};

struct Mesh {
  const Model* model = nullptr;
  bool isPhysical = false;
  Rig rig;                                   // positions are measured from its origin
  std::vector<MeshPart> parts;               // blended ones last
  std::shared_ptr<const MovingMesh> moving;  // null if nothing moves
  // Floats, three for each position: those of the parts that stand still, and many from all through the clip.
  std::vector<SharedBytes> extent;
  size_t cloudPoints = 0;  // 0 unless it has nothing but points
};

// It points into `model`.
Mesh meshOf(const Model& model, const MeshOptions& options, const Location& file);

// Whether it is made of triangles that stand still and have no area.
bool coversNothing(const Mesh& mesh);

// Takes the origin to a node of the mesh.
Transform transformOfNode(const Mesh& mesh, size_t node);

// Of the rest pose.
Box boxOf(const Model& model);

}  // namespace glshot
