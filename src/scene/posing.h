#pragma once

#include <cstdint>
#include <glm/ext/vector_uint4_sized.hpp>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "scene/rig.h"
#include "scene/scene.h"

// The vertices of a model, and where a pose puts them. This is done on the CPU, so that any shader gets them posed.
namespace glshot {

// Each list is empty, or has an offset for each vertex.
struct MorphTarget {
  std::vector<glm::vec3> positions;
  std::vector<glm::vec3> normals;
  std::vector<glm::vec3> tangents;
};

// Up to four joints of a skin that move one vertex.
struct Influence {
  glm::u16vec4 joints{0};
  glm::vec4 weights{0};
};

// Points, lines or triangles of one material. Each list of vertices is empty, or as long as `positions`.
struct MeshPrimitive {
  Primitive kind = Primitive::Triangles;  // or Points, or Lines
  std::vector<uint32_t> indices;          // empty: each vertex in turn
  std::vector<glm::vec3> positions;
  std::vector<glm::vec3> normals;  // triangles without any have no indices, and get the normals of their faces
  std::vector<glm::vec4> tangents;
  std::vector<glm::vec4> colors;
  std::map<int, std::vector<glm::vec2>> coordinates;  // by set; v runs upwards
  std::vector<std::vector<Influence>> influences;     // a vertex's weights add up to 1 over all sets
  std::vector<MorphTarget> targets;
  std::optional<size_t> material;

  [[nodiscard]] size_t cornerCount() const { return indices.empty() ? positions.size() : indices.size(); }
};

struct Skin {
  std::vector<size_t> joints;  // nodes
  std::vector<glm::dmat4> inverseBindMatrices;
};

// A primitive where a node shows it, once for each instance.
struct Placement {
  std::shared_ptr<const MeshPrimitive> primitive;
  size_t node = 0;
  std::shared_ptr<const Skin> skin;  // if so, the primitive has influences, and the node's own matrix does not count
  std::vector<glm::dmat4> instances{glm::dmat4(1)};
};

// Floats and 32-bit indices, one instance after another. Null for what the primitive lacks.
struct PosedVertices {
  SharedBytes positions;
  SharedBytes normals;
  SharedBytes tangents;
  SharedBytes indices;
};

// Mirrored triangles are wound the other way, so that they keep their outside. That takes indices, so a placement that
// `moves` has them in every pose.
PosedVertices posedVertices(const Placement& placement, const Pose& pose, bool moves);

// Adds every `step`th position, starting from `first`.
void addPosedPositions(const Placement& placement, const Pose& pose, size_t first, size_t step,
                       std::vector<glm::vec3>& positions);

// The parts of a model that its clip moves.
struct MovingMesh {
  struct Part {
    Placement placement;
    PosedVertices atStart;  // draws hold these bytes, which stand for those of each frame's pose
  };
  Rig rig;
  std::vector<Part> parts;
};

// Each of a mesh's bytes at the start, with what replaces them.
std::vector<std::pair<SharedBytes, SharedBytes>> bytesAt(const MovingMesh& mesh, double seconds);

// Null for an empty list.
template <typename Element>
SharedBytes sharedBytesOf(const std::vector<Element>& list) {
  if (list.empty()) return nullptr;
  return std::make_shared<std::string>(reinterpret_cast<const char*>(list.data()), list.size() * sizeof(Element));
}

inline std::span<const glm::vec3> positionsIn(const std::string& bytes) {
  return {reinterpret_cast<const glm::vec3*>(bytes.data()), bytes.size() / sizeof(glm::vec3)};
}

// In doubles, since the squares of a very small or very large model's lengths do not fit a float.
inline glm::vec3 unitOrForward(const glm::dvec3& vector) {
  const double length = glm::length(vector);
  return length > 0 ? glm::vec3(vector / length) : glm::vec3(0, 0, 1);
}

// At right angles to a triangle whose corners run anticlockwise around it.
inline glm::vec3 faceNormal(const glm::vec3& a, const glm::vec3& b, const glm::vec3& c) {
  return unitOrForward(glm::cross(glm::dvec3(b) - glm::dvec3(a), glm::dvec3(c) - glm::dvec3(a)));
}

}  // namespace glshot
