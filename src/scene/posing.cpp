#include "scene/posing.h"

#include <algorithm>
#include <cassert>

namespace glshot {
namespace {

// In doubles, since the squares of a very small or very large model's lengths do not fit a float.
glm::vec3 unitOrForward(const glm::dvec3& vector) {
  const double length = glm::length(vector);
  return length > 0 ? glm::vec3(vector / length) : glm::vec3(0, 0, 1);
}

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

struct PosedLists {
  std::vector<glm::vec3> positions;
  std::vector<glm::vec3> normals;
  std::vector<glm::vec4> tangents;
  std::vector<uint32_t> indices;
};

void addIndices(const MeshPrimitive& primitive, bool isMirrored, PosedLists& lists) {
  const size_t start = lists.indices.size();
  for (size_t corner = 0; corner < primitive.cornerCount(); ++corner)
    lists.indices.push_back(lists.positions.size() + (primitive.indices.empty() ? corner : primitive.indices[corner]));
  if (!isMirrored || primitive.kind != Primitive::Triangles) return;
  for (size_t at = start; at < lists.indices.size(); at += 3) std::swap(lists.indices[at + 1], lists.indices[at + 2]);
}

void addVertices(const MeshPrimitive& primitive, const Poser& poser, const glm::dmat4& instance, bool isMirrored,
                 PosedLists& lists) {
  const float handedness = isMirrored ? -1 : 1;
  poser.forEachVertex(instance, 0, 1, [&](size_t vertex, const glm::dmat4& matrix, const glm::dmat3& normalMatrix) {
    lists.positions.push_back(poser.position(vertex, matrix));
    if (!primitive.normals.empty()) {
      const glm::dvec3 normal = poser.morphed(primitive.normals[vertex], &MorphTarget::normals, vertex);
      lists.normals.push_back(unitOrForward(normalMatrix * normal));
    }
    if (!primitive.tangents.empty()) {
      const glm::vec4& given = primitive.tangents[vertex];
      const glm::dvec3 tangent = poser.morphed(glm::vec3(given), &MorphTarget::tangents, vertex);
      lists.tangents.emplace_back(unitOrForward(glm::dmat3(matrix) * tangent), handedness * given.w);
    }
  });
  if (primitive.kind != Primitive::Triangles || !primitive.normals.empty()) return;
  assert(primitive.indices.empty());
  while (lists.normals.size() < lists.positions.size()) {
    const glm::vec3* corners = &lists.positions[lists.normals.size()];
    lists.normals.insert(lists.normals.end(), 3, handedness * faceNormal(corners[0], corners[1], corners[2]));
  }
}

}  // namespace

glm::vec3 faceNormal(const glm::vec3& a, const glm::vec3& b, const glm::vec3& c) {
  return unitOrForward(glm::cross(glm::dvec3(b) - glm::dvec3(a), glm::dvec3(c) - glm::dvec3(a)));
}

PosedVertices posedVertices(const Placement& placement, const Pose& pose, bool moves) {
  const MeshPrimitive& primitive = *placement.primitive;
  const Poser poser(placement, pose);
  const auto mirrors = [&](const glm::dmat4& instance) {
    return glm::determinant(glm::dmat3(poser.matrixOf(0, instance))) < 0;
  };
  const bool isIndexed = moves || !primitive.indices.empty() || std::ranges::any_of(placement.instances, mirrors);
  PosedLists lists;
  lists.positions.reserve(primitive.positions.size() * placement.instances.size());
  lists.normals.reserve(lists.positions.capacity());
  for (const glm::dmat4& instance : placement.instances) {
    if (isIndexed) addIndices(primitive, mirrors(instance), lists);
    addVertices(primitive, poser, instance, mirrors(instance), lists);
  }
  return {sharedBytesOf(lists.positions), sharedBytesOf(lists.normals), sharedBytesOf(lists.tangents),
          sharedBytesOf(lists.indices)};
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
