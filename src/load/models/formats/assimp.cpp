// FBX and DAE.
#include <assimp/BaseImporter.h>
#include <assimp/config.h>
#include <assimp/importerdesc.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "base/file.h"
#include "base/limits.h"
#include "load/models/model_file.h"

namespace glshot {
namespace {

glm::vec3 toGlm(const aiVector3D& v) { return {v.x, v.y, v.z}; }
glm::dmat4 toGlm(const aiMatrix4x4& rows) { return glm::transpose(glm::make_mat4(&rows.a1)); }

// Left alone, assimp offers a file that one importer declines to some fifty others.
void keepOneImporter(Assimp::Importer& importer, const std::string& extension) {
  const Assimp::BaseImporter* wanted = importer.GetImporter(extension.c_str());
  for (size_t index = importer.GetImporterCount(); index-- > 0;) {
    Assimp::BaseImporter* candidate = importer.GetImporter(index);
    if (candidate == wanted) continue;
    importer.UnregisterLoader(candidate);
    delete candidate;
  }
}

template <typename Value>
std::optional<Value> propertyOf(const aiMaterial& material, const char* key, unsigned type, unsigned index) {
  Value value{};
  return material.Get(key, type, index, value) == AI_SUCCESS ? std::optional(value) : std::nullopt;
}

// An FBX file says which of its axes point right, up and to the front. Some versions of assimp only pass that on.
std::optional<glm::dmat4> uprightTurnOf(const aiScene& scene) {
  glm::dmat4 turn(0);
  turn[3][3] = 1;
  for (int ours = 0; const std::string key : {"CoordAxis", "UpAxis", "FrontAxis"}) {
    int32_t axis = -1;
    int32_t sign = 1;
    if (scene.mMetaData == nullptr || !scene.mMetaData->Get(key, axis) || axis < 0 || axis > 2) return std::nullopt;
    scene.mMetaData->Get(key + "Sign", sign);
    turn[axis][ours++] = sign < 0 ? -1 : 1;
  }
  return glm::determinant(turn) != 0 ? std::optional(turn) : std::nullopt;
}

template <typename Element, typename Given>
std::vector<Element> listOf(const Given* given, size_t count) {
  std::vector<Element> list(given == nullptr ? 0 : count);
  for (size_t index = 0; index < list.size(); ++index) {
    for (int axis = 0; axis < Element::length(); ++axis) list[index][axis] = given[index][axis];
  }
  return list;
}

template <typename Key>
void addTrack(Track track, std::span<const Key> keys, double ticksPerSecond, Clip& clip) {
  for (const Key& key : keys) {
    const auto seconds = static_cast<float>(key.mTime / ticksPerSecond);
    if (!std::isfinite(seconds) || (!track.seconds.empty() && seconds < track.seconds.back())) continue;
    track.seconds.push_back(seconds);
    track.values.insert(track.values.end(), {key.mValue.x, key.mValue.y, key.mValue.z});
    if constexpr (std::is_same_v<Key, aiQuatKey>) track.values.push_back(key.mValue.w);
    clip.seconds = std::max<double>(clip.seconds, seconds);
  }
  if (!track.seconds.empty()) clip.tracks.push_back(std::move(track));
}

class AssimpConverter {
 public:
  AssimpConverter(ModelFile& file, const aiScene& scene) : file_(file), scene_(scene) {}

  Model convert() {
    addNode(*scene_.mRootNode, std::nullopt, 1);
    if (const std::optional<glm::dmat4> turn = uprightTurnOf(scene_)) model_.nodes.front().matrix = turn;
    for (const aiMaterial* material : std::span(scene_.mMaterials, scene_.mNumMaterials))
      model_.materials.push_back(materialOf(*material));
    std::vector<Placement> meshes;
    for (const aiMesh* mesh : std::span(scene_.mMeshes, scene_.mNumMeshes)) meshes.push_back(placementOf(*mesh));
    for (const auto& [node, mesh] : shown_) {
      file_.countVertices(meshes[mesh].primitive->cornerCount());
      model_.placements.emplace_back(meshes[mesh]).node = node;
    }
    for (const aiAnimation* animation : std::span(scene_.mAnimations, scene_.mNumAnimations)) addClip(*animation);
    return std::move(model_);
  }

 private:
  void addNode(const aiNode& given, std::optional<size_t> parent, int depth) {
    if (depth > limits::kMeshNodeDepth)
      throw badInput(file_.whole, "its nodes are nested past the limit of {}", limits::kMeshNodeDepth);
    const size_t index = model_.nodes.size();
    model_.nodes.push_back({.parent = parent, .matrix = toGlm(given.mTransformation)});
    nodes_.try_emplace(given.mName.C_Str(), index, &given);
    for (const unsigned mesh : std::span(given.mMeshes, given.mNumMeshes)) shown_.emplace_back(index, mesh);
    for (const aiNode* child : std::span(given.mChildren, given.mNumChildren)) addNode(*child, index, depth + 1);
  }

  MapImage imageNamed(const aiString& name) {
    const auto [inside, number] = scene_.GetEmbeddedTextureAndIndex(name.C_Str());
    // A texture that is still encoded has no height, and keeps its length in bytes as its width.
    if (inside == nullptr || inside->mHeight != 0)
      return file_.imageAt(file_.locate(name.C_Str(), file_.path.parent_path()), file_.whole);
    return file_.embeddedImage(number, {reinterpret_cast<const char*>(inside->pcData), inside->mWidth});
  }

  Material materialOf(const aiMaterial& given) {
    Material material = plainMaterial(propertyOf<float>(given, AI_MATKEY_SHININESS));
    material.name = given.GetName().C_Str();
    const auto texture = propertyOf<aiString>(given, AI_MATKEY_TEXTURE_DIFFUSE(0));
    const auto diffuse = propertyOf<aiColor4D>(given, AI_MATKEY_COLOR_DIFFUSE);
    // In these formats a map takes the colour's place. Programs disagree on which way opacity runs, so 0 is opaque too.
    const aiColor4D color = texture || !diffuse ? aiColor4D(1) : *diffuse;
    const float opacity = propertyOf<float>(given, AI_MATKEY_OPACITY).value_or(color.a);
    // Exporters name an opacity map for solid things too, whose faces would then show through one another if blended.
    if (texture && given.GetTextureCount(aiTextureType_OPACITY) > 0) material.alphaMode = AlphaMode::Mask;
    if (opacity > 0 && opacity < 1) material.alphaMode = AlphaMode::Blend;
    const bool isInvented = given.GetName() == aiString(AI_DEFAULT_MATERIAL_NAME);
    if (!isInvented && (texture || diffuse)) material.color = {color.r, color.g, color.b, opacity > 0 ? opacity : 1};
    if (!texture) return material;
    TextureMap& map = material.maps[kBaseColorMap] = {imageNamed(*texture)};
    map.coordinateSet = propertyOf<int>(given, AI_MATKEY_UVWSRC_DIFFUSE(0)).value_or(0);
    if (const auto moved = propertyOf<aiUVTransform>(given, AI_MATKEY_UVTRANSFORM_DIFFUSE(0)))
      map.transform = {moved->mScaling.x, 0, 0, moved->mScaling.y, moved->mTranslation.x, moved->mTranslation.y};
    return material;
  }

  // A vertex that no bone moves follows the last joint, which stands for the model as a whole.
  std::shared_ptr<const Skin> skinOf(const aiMesh& mesh, MeshPrimitive& primitive) {
    Skin skin;
    std::vector<Influence>& influences = primitive.influences.emplace_back(mesh.mNumVertices);
    for (const aiBone* bone : std::span(mesh.mBones, std::min<size_t>(mesh.mNumBones, UINT16_MAX))) {
      const auto node = nodes_.find(bone->mName.C_Str());
      if (node == nodes_.end()) continue;
      for (const aiVertexWeight& given : std::span(bone->mWeights, bone->mNumWeights)) {
        auto& [joints, weights] = influences[given.mVertexId];
        const int weakest = std::min_element(&weights[0], &weights[0] + 4) - &weights[0];
        if (!(given.mWeight > weights[weakest])) continue;
        joints[weakest] = skin.joints.size();
        weights[weakest] = given.mWeight;
      }
      skin.joints.push_back(node->second.first);
      skin.inverseBindMatrices.push_back(toGlm(bone->mOffsetMatrix));
    }
    for (auto& [joints, weights] : influences) {
      if (weights == glm::vec4(0)) std::tie(joints[0], weights[0]) = std::pair(skin.joints.size(), 1);
      weights /= weights.x + weights.y + weights.z + weights.w;
    }
    skin.joints.push_back(0);
    skin.inverseBindMatrices.emplace_back(1);
    return std::make_shared<Skin>(std::move(skin));
  }

  Placement placementOf(const aiMesh& mesh) {
    const size_t count = mesh.mNumVertices;
    const unsigned corners = mesh.mFaces[0].mNumIndices;  // of all its faces
    MeshPrimitive primitive{.kind = corners == 1   ? Primitive::Points
                                    : corners == 2 ? Primitive::Lines
                                                   : Primitive::Triangles,
                            .positions = listOf<glm::vec3>(mesh.mVertices, count),
                            .normals = listOf<glm::vec3>(mesh.mNormals, count),
                            .colors = listOf<glm::vec4>(mesh.mColors[0], count),
                            .material = mesh.mMaterialIndex};
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
      if (face.mNumIndices != corners || corners > 3) throw damagedMesh(file_.whole, "a face cannot be drawn");
      primitive.indices.insert(primitive.indices.end(), face.mIndices, face.mIndices + corners);
    }
    for (int set = 0; mesh.HasTextureCoords(set); ++set)
      primitive.coordinates[set] = listOf<glm::vec2>(mesh.mTextureCoords[set], count);
    std::shared_ptr<const Skin> skin = mesh.HasBones() ? skinOf(mesh, primitive) : nullptr;
    return {.primitive = completed(std::move(primitive)), .skin = std::move(skin)};
  }

  void addClip(const aiAnimation& animation) {
    using enum Track::Property;
    constexpr double kUsualTicks = 25;
    const double ticks = animation.mTicksPerSecond > 0 ? animation.mTicksPerSecond : kUsualTicks;
    Clip clip{animation.mName.C_Str()};
    for (const aiNodeAnim* channel : std::span(animation.mChannels, animation.mNumChannels)) {
      const auto found = nodes_.find(channel->mNodeName.C_Str());
      if (found == nodes_.end()) continue;
      const auto [index, given] = found->second;
      aiVector3D scale;
      aiQuaternion rotation;
      aiVector3D translation;
      given->mTransformation.Decompose(scale, rotation, translation);
      Node& node = model_.nodes[index];
      node = {node.parent, toGlm(translation), {rotation.w, rotation.x, rotation.y, rotation.z}, toGlm(scale)};
      addTrack<aiVectorKey>({index, Translation}, {channel->mPositionKeys, channel->mNumPositionKeys}, ticks, clip);
      addTrack<aiQuatKey>({index, Rotation}, {channel->mRotationKeys, channel->mNumRotationKeys}, ticks, clip);
      addTrack<aiVectorKey>({index, Scale}, {channel->mScalingKeys, channel->mNumScalingKeys}, ticks, clip);
    }
    model_.clips.push_back(std::move(clip));
  }

  ModelFile& file_;
  const aiScene& scene_;
  Model model_;
  std::map<std::string, std::pair<size_t, const aiNode*>> nodes_;  // by name
  std::vector<std::pair<size_t, unsigned>> shown_;                 // nodes and their meshes
};

}  // namespace

Model readWithAssimp(ModelFile& file) {
  const std::string extension = lowerCaseExtension(file.path).substr(1);
  const std::string& bytes = file.content->text;
  Assimp::Importer importer;
  keepOneImporter(importer, extension);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  constexpr unsigned kSteps = aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_SortByPType;
  const aiScene* scene = importer.ReadFileFromMemory(bytes.data(), bytes.size(), kSteps, extension.c_str());
  if (scene == nullptr) throw damagedMesh(file.whole, importer.GetErrorString());
  return AssimpConverter(file, *scene).convert();
}

}  // namespace glshot
