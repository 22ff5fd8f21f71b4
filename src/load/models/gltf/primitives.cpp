#include <algorithm>
#include <charconv>
#include <numeric>

#include "load/models/gltf/readers.h"

namespace glshot {
namespace {

// In the order of GL's numbers, which glTF uses.
constexpr std::array kModes{Primitive::Points,    Primitive::Lines,         Primitive::LineLoop,   Primitive::LineStrip,
                            Primitive::Triangles, Primitive::TriangleStrip, Primitive::TriangleFan};

void normalizeWeights(std::vector<std::vector<Influence>>& sets) {
  for (size_t vertex = 0; !sets.empty() && vertex < sets.front().size(); ++vertex) {
    float sum = 0;
    for (const std::vector<Influence>& set : sets) sum += glm::dot(set[vertex].weights, glm::vec4(1));
    const bool isUsable = sum > 0 && std::isfinite(sum);
    for (std::vector<Influence>& set : sets) set[vertex].weights = isUsable ? set[vertex].weights / sum : glm::vec4(0);
    if (!isUsable) sets.front()[vertex].weights.x = 1;
  }
}

class PrimitiveReader {
 public:
  PrimitiveReader(const Json& description, GltfDocument& document, AccessorReader& accessors)
      : description_(description),
        document_(document),
        accessors_(accessors),
        attributes_(accessors.ofPrimitive(description)) {}

  std::shared_ptr<const MeshPrimitive> read() {
    const auto positions = attributes_.find("POSITION");
    if (positions == attributes_.end() || positions->second.count == 0) return nullptr;
    vertexCount_ = positions->second.count;
    readIndices();
    if (primitive_.indices.empty()) return nullptr;
    pickUsedVertices();
    readAttributes();
    for (const Json& target : itemsIn(&description_, "targets"))
      primitive_.targets.push_back(
          {offsets(target, "POSITION"), offsets(target, "NORMAL"), offsets(target, "TANGENT")});
    if (const Json* material = description_.find("material"))
      primitive_.material = document_.indexIn("materials", *material);
    return completed(std::move(primitive_));
  }

 private:
  void readIndices() {
    const auto given = attributes_.find("indices");
    const size_t count = given != attributes_.end() ? given->second.count : vertexCount_;
    document_.file.countUnpacked(count * sizeof(uint32_t));
    std::vector<uint32_t> indices(count);
    std::iota(indices.begin(), indices.end(), 0);
    if (given != attributes_.end()) given->second.requireComponents(1, 1);
    for (size_t at = 0; given != attributes_.end() && at < count; ++at) {
      const double index = given->second.number(at, 0);
      if (!(index >= 0 && index < static_cast<double>(vertexCount_)))
        throw damagedMesh(given->second.where, fmt::format("index {} is past its {} vertices", index, vertexCount_));
      indices[at] = static_cast<uint32_t>(index);
    }
    const Json* mode = description_.find("mode");
    if (mode != nullptr) primitive_.kind = kModes.at(readInt(*mode, 0, kModes.size() - 1));
    primitive_.indices = unchained(indices, primitive_.kind);
    const size_t corners = primitive_.kind == Primitive::Points ? 1 : primitive_.kind == Primitive::Lines ? 2 : 3;
    if (primitive_.indices.size() % corners != 0)
      throw damagedMesh(description_.where(), "the number of vertices does not fit the kind of primitive");
  }

  // Many primitives may share one long list of vertices, of which each uses a few.
  void pickUsedVertices() {
    std::vector<uint32_t>& indices = primitive_.indices;
    if (indices.size() >= vertexCount_) {
      used_.resize(vertexCount_);
      return std::iota(used_.begin(), used_.end(), 0);
    }
    used_ = indices;
    std::ranges::sort(used_);
    used_.erase(std::unique(used_.begin(), used_.end()), used_.end());
    for (uint32_t& index : indices) index = std::ranges::lower_bound(used_, index) - used_.begin();
  }

  template <typename Vector>
  std::vector<Vector> rowsOf(const Accessor& accessor, std::string_view name, int fewest = Vector::length(),
                             Vector fallback = Vector(0)) {
    accessor.requireComponents(fewest, Vector::length());
    if (accessor.count != vertexCount_)
      throw damagedMesh(accessor.where, fmt::format("{} and POSITION differ in length", name));
    // For each corner, since triangles without normals come to have vertices of their own.
    document_.file.countUnpacked((attributes_.contains("NORMAL") ? used_ : primitive_.indices).size() * sizeof(Vector));
    std::vector<Vector> rows;
    rows.reserve(used_.size());
    for (const uint32_t vertex : used_) rows.push_back(accessor.row(vertex, fallback));
    return rows;
  }

  void readAttributes() {
    for (const auto& [name, accessor] : attributes_) {
      const size_t split = name.find('_') + 1;
      const std::string_view kind = std::string_view(name).substr(0, split);
      int set = 0;
      std::from_chars(name.data() + split, name.data() + name.size(), set);
      if (name == "POSITION") primitive_.positions = rowsOf<glm::vec3>(accessor, name);
      if (name == "NORMAL") primitive_.normals = rowsOf<glm::vec3>(accessor, name);
      if (name == "TANGENT") primitive_.tangents = rowsOf(accessor, name, 3, glm::vec4(1));
      if (name == "COLOR_0") primitive_.colors = rowsOf(asShares(accessor), name, 3, glm::vec4(1));
      if (kind == "TEXCOORD_") primitive_.coordinates[set] = rowsOf<glm::vec2>(accessor, name);
      if (kind == "JOINTS_") readInfluences(accessor, name, "WEIGHTS_" + name.substr(split));
    }
    for (auto& [set, coordinates] : primitive_.coordinates) {
      for (glm::vec2& point : coordinates) point.y = 1 - point.y;
    }
    normalizeWeights(primitive_.influences);
  }

  // Colours and weights can only be shares of 1, but exporters forget to say so.
  static Accessor asShares(Accessor accessor) {
    accessor.normalized = true;
    return accessor;
  }

  void readInfluences(const Accessor& jointAccessor, std::string_view jointName, const std::string& weightName) {
    const auto weightAccessor = attributes_.find(weightName);
    if (weightAccessor == attributes_.end())
      throw damagedMesh(description_.where(), fmt::format("it has {} but no {}", jointName, weightName));
    const std::vector<glm::vec4> joints = rowsOf<glm::vec4>(jointAccessor, jointName);
    const std::vector<glm::vec4> weights = rowsOf<glm::vec4>(asShares(weightAccessor->second), weightName);
    std::vector<Influence>& influences = primitive_.influences.emplace_back(joints.size());
    for (size_t vertex = 0; vertex < joints.size(); ++vertex) {
      for (int slot = 0; slot < 4; ++slot) {
        const float joint = joints[vertex][slot];
        influences[vertex].joints[slot] = joint >= 0 && joint < UINT16_MAX ? static_cast<uint16_t>(joint) : UINT16_MAX;
      }
      influences[vertex].weights = weights[vertex];
    }
  }

  std::vector<glm::vec3> offsets(const Json& target, std::string_view name) {
    const Json* index = target.find(name);
    if (index == nullptr || (name != "POSITION" && !attributes_.contains("NORMAL"))) return {};
    return rowsOf<glm::vec3>(accessors_.at(*index), fmt::format("a morph target's {}", name));
  }

  const Json& description_;
  GltfDocument& document_;
  AccessorReader& accessors_;
  std::map<std::string, Accessor, std::less<>> attributes_;
  size_t vertexCount_ = 0;
  std::vector<uint32_t> used_;  // the rows of the accessors that become vertices
  MeshPrimitive primitive_;
};

}  // namespace

std::shared_ptr<const MeshPrimitive> readPrimitive(const Json& primitive, GltfDocument& document,
                                                   AccessorReader& accessors) {
  return PrimitiveReader(primitive, document, accessors).read();
}

}  // namespace glshot
