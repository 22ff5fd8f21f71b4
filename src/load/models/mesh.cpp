#include "load/models/mesh.h"

#include <assimp/scene.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <span>

#include "load/models/check.h"
#include "load/models/file.h"
#include "load/models/material.h"

namespace glshot {
namespace {

constexpr Color kWhite{1, 1, 1, 1};
constexpr Color kLightGrey{0.8, 0.8, 0.8, 1};

// One use of a mesh by a node.
struct Placement {
  const aiMesh& mesh;
  aiMatrix4x4 matrix;
};

void collectPlacements(const aiScene& scene, const aiNode& node, const aiMatrix4x4& parent,
                       std::vector<Placement>& all) {
  const aiMatrix4x4 matrix = parent * node.mTransformation;
  for (const unsigned mesh : std::span(node.mMeshes, node.mNumMeshes)) all.push_back({*scene.mMeshes[mesh], matrix});
  for (const aiNode* child : std::span(node.mChildren, node.mNumChildren))
    collectPlacements(scene, *child, matrix, all);
}

bool isFinite(const aiVector3D& v) { return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z); }

// In doubles, since the squares of a very small or very large model's lengths do not fit a float.
aiVector3D unit(aiVector3t<double> v) { return v.SquareLength() > 0 ? aiVector3D(v.Normalize()) : aiVector3D(0, 0, 1); }

// The indices of all faces that have this many corners. A mesh without faces is a point cloud.
std::vector<uint32_t> indicesOf(const Placement& placed, unsigned corners) {
  const aiMesh& mesh = placed.mesh;
  std::vector<uint32_t> indices;
  if (!mesh.HasFaces()) {
    indices.resize(corners == 1 && mesh.HasPositions() ? mesh.mNumVertices : 0);
    std::iota(indices.begin(), indices.end(), 0);
    return indices;
  }
  // Mirroring turns the winding over.
  const bool reversed = corners == 3 && aiMatrix3x3t<double>(aiMatrix3x3(placed.matrix)).Determinant() < 0;
  for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
    if (face.mNumIndices != corners) continue;
    indices.insert(indices.end(), face.mIndices, face.mIndices + corners);
    if (reversed) std::swap(indices.end()[-1], indices.end()[-2]);
  }
  return indices;
}

bool hasUsableNormals(const aiMesh& mesh, const std::vector<uint32_t>& indices) {
  return mesh.HasNormals() && std::ranges::all_of(indices, [&](uint32_t index) {
           return isFinite(mesh.mNormals[index]) && mesh.mNormals[index] != aiVector3D();
         });
}

// An attribute of floats, whose vertex i is valueAt(i).
template <typename ValueAt>
Attribute attributeOf(size_t count, const ValueAt& valueAt) {
  using Element = decltype(valueAt(0));
  std::string bytes(count * sizeof(Element), '\0');
  for (size_t i = 0; i < count; ++i) {
    const Element value = valueAt(i);
    std::memcpy(&bytes[i * sizeof value], &value, sizeof value);
  }
  return {.data = std::make_shared<std::string>(std::move(bytes)),
          .size = sizeof(Element) / sizeof(float),
          .stride = sizeof(Element)};
}

// Makes the part for one placement's points, lines or triangles.
class PartBuilder {
 public:
  PartBuilder(const MeshFile& file, const Placement& placed, const MeshMaterial& material, unsigned corners,
              std::vector<uint32_t> indices)
      : file_(file),
        mesh_(placed.mesh),
        matrix_(placed.matrix),
        material_(material),
        corners_(corners),
        indices_(std::move(indices)),
        hasNormals_(hasUsableNormals(mesh_, indices_)),
        isFaceted_(corners == 3 && !hasNormals_),
        vertices_(isFaceted_ ? indices_.size() : mesh_.mNumVertices) {}

  void addTo(Mesh& result) const {
    MeshPart& part = result.parts.emplace_back();
    Geometry& geometry = part.geometry;
    geometry.primitive = corners_ == 1 ? Primitive::Points : corners_ == 2 ? Primitive::Lines : Primitive::Triangles;
    geometry.count = static_cast<int>(indices_.size());
    if (!isFaceted_) {
      const auto* bytes = reinterpret_cast<const char*>(indices_.data());
      geometry.indices = {std::make_shared<std::string>(bytes, indices_.size() * sizeof(uint32_t))};
    }
    requireFinitePositions();
    geometry.attributes["a_position"] = attributeOf(vertices_, [&](size_t i) { return position(sourceOf(i)); });
    if (isFaceted_ || hasNormals_) geometry.attributes["a_normal"] = isFaceted_ ? faceNormals() : givenNormals();
    if (mesh_.HasTextureCoords(material_.uvSet)) {
      geometry.attributes["a_texcoord"] = textureCoordinates();
      part.texture = material_.texture;
    }
    geometry.attributes["a_color"] = colors(part.texture.has_value());
    for (auto& [name, attribute] : geometry.attributes) attribute.where = Location::ofFile(file_.path);
    part.translucent = material_.translucent;
    part.alphaCutoff = material_.alphaCutoff;
  }

 private:
  [[nodiscard]] size_t sourceOf(size_t vertex) const { return isFaceted_ ? indices_[vertex] : vertex; }
  [[nodiscard]] aiVector3D position(size_t source) const { return matrix_ * mesh_.mVertices[source]; }

  void requireFinitePositions() const {
    for (const uint32_t index : indices_) {
      if (!isFinite(position(index)))
        throw damagedMesh(Location::ofFile(file_.path), "a position is not a finite number");
    }
  }

  [[nodiscard]] Attribute faceNormals() const {
    aiVector3D normal;
    return attributeOf(vertices_, [&](size_t i) {
      const auto corner = [&](size_t k) { return aiVector3t<double>(position(indices_[i + k])); };
      if (i % 3 == 0) normal = unit((corner(1) - corner(0)) ^ (corner(2) - corner(0)));
      return normal;
    });
  }

  // By the cofactor matrix, which unlike the inverse exists for a node that is scaled flat.
  [[nodiscard]] Attribute givenNormals() const {
    const aiVector3t<double> x(matrix_.a1, matrix_.b1, matrix_.c1);
    const aiVector3t<double> y(matrix_.a2, matrix_.b2, matrix_.c2);
    const aiVector3t<double> z(matrix_.a3, matrix_.b3, matrix_.c3);
    const double sign = (x ^ y) * z < 0 ? -1 : 1;
    const std::array cofactors{(y ^ z) * sign, (z ^ x) * sign, (x ^ y) * sign};
    return attributeOf(vertices_, [&](size_t i) {
      const aiVector3t<double> normal = mesh_.mNormals[i];
      return unit(cofactors[0] * normal.x + cofactors[1] * normal.y + cofactors[2] * normal.z);
    });
  }

  [[nodiscard]] Attribute textureCoordinates() const {
    const auto& m = material_.uvTransform;
    return attributeOf(vertices_, [&](size_t i) {
      const aiVector3D& uv = mesh_.mTextureCoords[material_.uvSet][sourceOf(i)];
      return std::array{m[0] * uv.x + m[1] * uv.y + m[2], m[3] * uv.x + m[4] * uv.y + m[5]};
    });
  }

  [[nodiscard]] Attribute colors(bool isTextured) const {
    // STL has no standard for colours, and programs disagree on what its spare bits mean.
    if (!mesh_.HasVertexColors(0) || file_.format == MeshFormat::Stl) {
      const Color color = material_.color.value_or(isTextured ? kWhite : kLightGrey);
      return {.constant = Value{Animated::constant({color.begin(), color.end()})}};
    }
    const std::span given(mesh_.mColors[0], mesh_.mNumVertices);
    // assimp leaves alpha at 0 for glTF's colours of three components.
    const bool usesAlpha = (material_.translucent || material_.alphaCutoff) &&
                           std::ranges::any_of(given, [](const aiColor4D& color) { return color.a != 0; });
    const Color base = material_.color.value_or(kWhite);
    return attributeOf(vertices_, [&](size_t i) {
      const aiColor4D& own = given[sourceOf(i)];
      return std::array{float(base[0] * own.r), float(base[1] * own.g), float(base[2] * own.b),
                        float(base[3] * (usesAlpha ? own.a : 1))};
    });
  }

  const MeshFile& file_;
  const aiMesh& mesh_;
  aiMatrix4x4 matrix_;
  const MeshMaterial& material_;
  unsigned corners_;
  std::vector<uint32_t> indices_;
  bool hasNormals_;
  bool isFaceted_;  // each triangle gets vertices of its own, to carry its normal
  size_t vertices_;
};

}  // namespace

bool hasMeshExtension(const Path& path) { return meshFormatOf(path).has_value(); }

Mesh loadMesh(const Path& path, const Location& namedAt, InputFiles& files) {
  const MeshFile file = readMeshFile(path, namedAt, files);

  std::vector<Placement> placements;
  if (file.scene->mRootNode) collectPlacements(*file.scene, *file.scene->mRootNode, {}, placements);
  uint64_t vertices = 0;
  for (const Placement& placed : placements) {
    vertices += std::max<uint64_t>(placed.mesh.mNumVertices, uint64_t{3} * placed.mesh.mNumFaces);
  }
  requireMeshVertices(vertices, Location::ofFile(path));

  Mesh mesh;
  std::map<unsigned, MeshMaterial> materials;  // only those in use, so that another's missing texture does no harm
  for (const Placement& placed : placements) {
    const unsigned index = placed.mesh.mMaterialIndex;
    if (!materials.contains(index)) materials[index] = readMeshMaterial(file, index, files);
    for (const unsigned corners : {3, 2, 1}) {
      std::vector<uint32_t> indices = indicesOf(placed, corners);
      if (!indices.empty()) PartBuilder(file, placed, materials[index], corners, std::move(indices)).addTo(mesh);
    }
  }
  if (mesh.parts.empty()) throw badInput(Location::ofFile(path), "the mesh holds nothing to draw");
  std::stable_partition(mesh.parts.begin(), mesh.parts.end(), [](const MeshPart& part) { return !part.translucent; });
  return mesh;
}

}  // namespace glshot
