#pragma once

#include <optional>
#include <vector>

#include "load/models/mesh.h"
#include "load/read/textures.h"
#include "load/read/vertex_data.h"

namespace glshot {

// All the vertex data of one draw, or of one part of its mesh.
struct VertexSet {
  Streams streams;
  std::optional<IndexList> indices;
  const MeshPart* part = nullptr;

  [[nodiscard]] bool has(const std::string& attribute) const { return streams.contains(attribute); }
  [[nodiscard]] bool isEmpty() const { return streams.empty() && !indices; }
};

// Whether the draw's `mesh` is drawn, and not vertices that are given further in.
bool usesMesh(const Settings& settings);

// Puts together a draw's `mesh`, `vertices`, `attributes` and `indices`. Where they clash, the innermost wins.
class VertexSetReader {
 public:
  explicit VertexSetReader(SceneBuilder& builder) : builder_(builder) {}

  // One set, which may be empty, or one for each part of `mesh`, if the draw uses one.
  const std::vector<VertexSet>& vertexSets(const Settings& settings, const Mesh* mesh);

 private:
  VertexSet interleavedSet(const Settings& settings);
  std::vector<VertexSet> assemble(const Settings& settings, const Mesh* mesh);

  SceneBuilder& builder_;
  Memo<std::pair<std::vector<const Json*>, const Mesh*>, std::vector<VertexSet>> assembled_;
  Memo<const Mesh*, std::vector<VertexSet>> setsOfMeshes_;
  Memo<std::pair<const Json*, const Json*>, Streams> interleaved_;
  Memo<const Json*, Stream> attributes_;
  Memo<const Json*, IndexList> indices_;
};

}  // namespace glshot
