#pragma once

#include "load/read/fit.h"
#include "load/read/mesh_keys.h"
#include "load/read/programs.h"

namespace glshot {

// A mesh where one draw puts it.
struct PlacedMesh {
  const Mesh* mesh = nullptr;
  const PhysicalShading* shading = nullptr;    // null unless it is shaded physically
  Transform standing;                          // from its vertices to where its file has it, upright
  std::shared_ptr<const Transform> transform;  // that, then the draw's own, then the turntable. Null: none
  Bounds bounds;                               // wherever it goes
  bool isMirrored = false;
  bool isFittedWhole = false;  // by `bounds`; else each part is fitted by itself, as other geometry is
};

// Each file is loaded once for a scene.
const Model& loadedModel(SceneBuilder& builder, const Json& path);

// Poses and places a model as each draw says.
class MeshReader {
 public:
  explicit MeshReader(SceneBuilder& builder) : builder_(builder) {}

  // Keeps their mistakes.
  const MeshKeys& keys(const Settings& settings);

  // `isPlain`: the draw has an `effect` or shaders. `own` is its transform, if it has one.
  const PlacedMesh& placed(const Settings& settings, bool isPlain, const Transform* own);

 private:
  struct PosedMesh {
    Mesh mesh;
    Bounds bounds;
  };

  PosedMesh pose(const Model& model, const MeshOptions& options, const Path& file);
  [[nodiscard]] PlacedMesh place(const PosedMesh& posed, const MeshKeys& keys, const Transform* own) const;

  SceneBuilder& builder_;
  Memo<std::vector<const Json*>, MeshKeys> keys_;
  Memo<std::pair<const Json*, const Model*>, std::optional<size_t>> clips_;
  Memo<std::pair<const Model*, MeshOptions>, PosedMesh> meshes_;
  Memo<std::pair<const Mesh*, const MeshKeys*>, PhysicalShading> shadings_;
  Memo<std::tuple<const Mesh*, const MeshKeys*, const Transform*>, PlacedMesh> placed_;
};

// The state that a part needs, where the scene's keys leave it open.
void addPartState(const Settings& settings, const PlacedMesh& placed, const MeshPart& part, Draw& draw);

// What a part that is not shaded physically gives its shaders. `white` stands in for a map that it lacks.
void addPlainInputs(const PlacedMesh& placed, const MeshPart& part, const GivenShaders& given,
                    const SharedBinding& white, Draw& draw);
void addPlainAttributes(const MeshPart& part, const ShaderSource& vertex, Geometry& geometry);

// For the built-in vertex shaders. `placed` is null for other geometry.
void addPointSize(const MeshKeys& keys, const PlacedMesh* placed, double pixelScale, Draw& draw);

}  // namespace glshot
