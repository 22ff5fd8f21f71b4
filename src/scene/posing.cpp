#include "scene/posing.h"

#include <algorithm>
#include <cassert>

namespace glshot {
namespace {

// By the cofactors, which unlike the inverse exist for a node that is scaled flat.
glm::dmat3 normalMatrixOf(const glm::dmat3& linear) {
  const glm::dmat3 cofactors(glm::cross(linear[1], linear[2]), glm::cross(linear[2], linear[0]),
                             glm::cross(linear[0], linear[1]));
  return glm::dot(cofactors[0], linear[0]) < 0 ? -cofactors : cofactors;
}

// One placement in one pose.
class Poser {
 public:
  Poser(const Placement& placement, const Pose& pose)
      : primitive_(*placement.primitive), weights_(pose.weights[placement.node]), node_(pose.matrices[placement.node]) {
    if (!placement.skin) return;
    const Skin& skin = *placement.skin;
    for (size_t joint = 0; joint < skin.joints.size(); ++joint)
      joints_.push_back(pose.matrices[skin.joints[joint]] * skin.inverseBindMatrices[joint]);
  }

  [[nodiscard]] glm::dmat4 matrixOf(size_t vertex, const glm::dmat4& instance) const {
    if (joints_.empty()) return node_ * instance;
    glm::dmat4 blend(0);
    for (const std::vector<Influence>& set : primitive_.influences) {
      const auto& [joints, weights] = set[vertex];
      for (int i = 0; i < 4; ++i) {
        if (weights[i] != 0) blend += joints_[joints[i]] * double{weights[i]};
      }
    }
    return blend * instance;
  }

  // Calls visit(vertex, matrix, normalMatrix) for some vertices of one instance.
  template <typename Visit>
  void forEachVertex(const glm::dmat4& instance, size_t first, size_t step, const Visit& visit) const {
    glm::dmat4 matrix(1);
    glm::dmat3 normalMatrix(1);
    for (size_t vertex = first; vertex < primitive_.positions.size(); vertex += step) {
      if (vertex == first || !joints_.empty()) {
        matrix = matrixOf(vertex, instance);
        normalMatrix = normalMatrixOf(glm::dmat3(matrix));
      }
      visit(vertex, matrix, normalMatrix);
    }
  }

  [[nodiscard]] glm::dvec3 morphed(glm::dvec3 value, std::vector<glm::vec3> MorphTarget::*list, size_t vertex) const {
    for (size_t target = 0; target < std::min(weights_.size(), primitive_.targets.size()); ++target) {
      const std::vector<glm::vec3>& offsets = primitive_.targets[target].*list;
      if (weights_[target] != 0 && !offsets.empty()) value += weights_[target] * glm::dvec3(offsets[vertex]);
    }
    return value;
  }

  [[nodiscard]] glm::vec3 position(size_t vertex, const glm::dmat4& matrix) const {
    return matrix * glm::dvec4(morphed(primitive_.positions[vertex], &MorphTarget::positions, vertex), 1);
  }

 private:
  const MeshPrimitive& primitive_;
  const std::vector<double>& weights_;
  const glm::dmat4& node_;
  std::vector<glm::dmat4> joints_;
};

// Fills bytes that a draw can hold, so that a large mesh is not copied once more.
template <typename Element>
class ByteList {
 public:
  explicit ByteList(size_t count) : bytes_(count * sizeof(Element), '\0') {}

  Element& operator[](size_t index) { return reinterpret_cast<Element*>(bytes_.data())[index]; }
  SharedBytes take() { return bytes_.empty() ? nullptr : std::make_shared<std::string>(std::move(bytes_)); }

 private:
  std::string bytes_;
};

struct PosedLists {
  ByteList<glm::vec3> positions;
  ByteList<glm::vec3> normals;
  ByteList<glm::vec4> tangents;
  ByteList<uint32_t> indices;
};

bool isFaceted(const MeshPrimitive& primitive) {
  return primitive.kind == Primitive::Triangles && primitive.normals.empty();
}

void setIndices(const MeshPrimitive& primitive, size_t instance, bool isMirrored, ByteList<uint32_t>& indices) {
  const size_t count = primitive.cornerCount();
  const bool reverses = isMirrored && primitive.kind == Primitive::Triangles;
  for (size_t corner = 0; corner < count; ++corner) {
    const size_t source = reverses ? corner - corner % 3 + (3 - corner % 3) % 3 : corner;
    indices[instance * count + corner] =
        instance * primitive.positions.size() + (primitive.indices.empty() ? source : primitive.indices[source]);
  }
}

// Those of one instance, from `first` on.
void setVertices(const MeshPrimitive& primitive, const Poser& poser, const glm::dmat4& instance, size_t first,
                 bool isMirrored, PosedLists& lists) {
  const float handedness = isMirrored ? -1 : 1;
  poser.forEachVertex(instance, 0, 1, [&](size_t vertex, const glm::dmat4& matrix, const glm::dmat3& normalMatrix) {
    lists.positions[first + vertex] = poser.position(vertex, matrix);
    if (!primitive.normals.empty()) {
      const glm::dvec3 normal = poser.morphed(primitive.normals[vertex], &MorphTarget::normals, vertex);
      lists.normals[first + vertex] = unitOrForward(normalMatrix * normal);
    }
    if (!primitive.tangents.empty()) {
      const glm::vec4& given = primitive.tangents[vertex];
      const glm::dvec3 tangent = poser.morphed(glm::vec3(given), &MorphTarget::tangents, vertex);
      lists.tangents[first + vertex] = {unitOrForward(glm::dmat3(matrix) * tangent), handedness * given.w};
    }
  });
  if (!isFaceted(primitive)) return;
  assert(primitive.indices.empty());
  for (size_t at = first; at < first + primitive.positions.size(); at += 3) {
    const glm::vec3* corners = &lists.positions[at];
    std::fill_n(&lists.normals[at], 3, handedness * faceNormal(corners[0], corners[1], corners[2]));
  }
}

}  // namespace

PosedVertices posedVertices(const Placement& placement, const Pose& pose, bool moves) {
  const MeshPrimitive& primitive = *placement.primitive;
  const Poser poser(placement, pose);
  const auto mirrors = [&](const glm::dmat4& instance) {
    return glm::determinant(glm::dmat3(poser.matrixOf(0, instance))) < 0;
  };
  const bool isIndexed = moves || !primitive.indices.empty() || std::ranges::any_of(placement.instances, mirrors);
  const size_t instances = placement.instances.size();
  const size_t vertices = primitive.positions.size();
  PosedLists lists{ByteList<glm::vec3>(instances * vertices),
                   ByteList<glm::vec3>(instances * (isFaceted(primitive) ? vertices : primitive.normals.size())),
                   ByteList<glm::vec4>(instances * primitive.tangents.size()),
                   ByteList<uint32_t>(isIndexed ? instances * primitive.cornerCount() : 0)};
  for (size_t index = 0; index < instances; ++index) {
    const glm::dmat4& instance = placement.instances[index];
    if (isIndexed) setIndices(primitive, index, mirrors(instance), lists.indices);
    setVertices(primitive, poser, instance, index * vertices, mirrors(instance), lists);
  }
  return {lists.positions.take(), lists.normals.take(), lists.tangents.take(), lists.indices.take()};
}

void addPosedPositions(const Placement& placement, const Pose& pose, size_t first, size_t step,
                       std::vector<glm::vec3>& positions) {
  const Poser poser(placement, pose);
  for (const glm::dmat4& instance : placement.instances) {
    poser.forEachVertex(instance, first, step, [&](size_t vertex, const glm::dmat4& matrix, const glm::dmat3&) {
      positions.push_back(poser.position(vertex, matrix));
    });
  }
}

std::vector<std::pair<SharedBytes, SharedBytes>> bytesAt(const MovingMesh& mesh, double seconds) {
  const Pose pose = poseAt(mesh.rig, seconds);
  std::vector<std::pair<SharedBytes, SharedBytes>> changes;
  for (const auto& [placement, atStart] : mesh.parts) {
    const PosedVertices now = posedVertices(placement, pose, true);
    for (const auto list :
         {&PosedVertices::positions, &PosedVertices::normals, &PosedVertices::tangents, &PosedVertices::indices}) {
      if (atStart.*list) changes.emplace_back(atStart.*list, now.*list);
    }
  }
  return changes;
}

}  // namespace glshot
