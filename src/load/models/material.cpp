#include "load/models/material.h"

#include <assimp/GltfMaterial.h>
#include <assimp/scene.h>

#include <cmath>

#include "base/limits.h"

namespace glshot {
namespace {

constexpr aiTextureType kBaseColor = aiTextureType_DIFFUSE;

template <typename Value>
Value property(const aiMaterial& material, Value fallback, const char* key, unsigned type, unsigned index) {
  material.Get(key, type, index, fallback);
  return fallback;
}

// assimp makes up a material where the file has none.
bool hasOwnColor(const MeshFile& file, unsigned index) {
  switch (file.format) {
    case MeshFormat::Obj: return file.colouredMaterials.contains(file.scene->mMaterials[index]->GetName().C_Str());
    case MeshFormat::Gltf: return index + 1 < file.scene->mNumMaterials;
    default: return false;
  }
}

Wrap wrapOf(int mode) {
  return mode == aiTextureMapMode_Wrap ? Wrap::Repeat : mode == aiTextureMapMode_Mirror ? Wrap::Mirror : Wrap::Clamp;
}

// glTF uses GL's numbers.
Filter filterOf(int number, Filter fallback) {
  switch (number) {
    case 9728: return Filter::Nearest;
    case 9729: return Filter::Linear;
    case 9984: return Filter::NearestMipmapNearest;
    case 9985: return Filter::LinearMipmapNearest;
    case 9986: return Filter::NearestMipmapLinear;
    default: return fallback;
  }
}

Sampling samplingOf(const aiMaterial& material) {
  return {filterOf(property(material, 0, AI_MATKEY_GLTF_MAPPINGFILTER_MIN(kBaseColor, 0)), Filter::LinearMipmapLinear),
          filterOf(property(material, 0, AI_MATKEY_GLTF_MAPPINGFILTER_MAG(kBaseColor, 0)), Filter::Linear),
          {wrapOf(property(material, 0, AI_MATKEY_MAPPINGMODE_U(kBaseColor, 0))),
           wrapOf(property(material, 0, AI_MATKEY_MAPPINGMODE_V(kBaseColor, 0))), Wrap::Clamp}};
}

// assimp restates KHR_texture_transform about the picture's centre, in a way that is wrong for a rotation with unequal
// scales. So take the file's own offset back out, and apply glTF's formula, in which v runs downwards.
std::array<float, 6> uvTransformOf(const aiMaterial& material) {
  const auto stated = property(material, aiUVTransform(), AI_MATKEY_UVTRANSFORM(kBaseColor, 0));
  const float cos = std::cos(-stated.mRotation);
  const float sin = std::sin(-stated.mRotation);
  const aiVector2D scale = stated.mScaling;
  const float offsetU = stated.mTranslation.x - scale.x / 2 * (1 - cos + sin);
  const float offsetV = scale.y / 2 * (sin + cos - 1) + 1 - scale.y - stated.mTranslation.y;
  return {cos * scale.x, -sin * scale.y, sin * scale.y + offsetU,
          sin * scale.x, cos * scale.y,  1 - cos * scale.y - offsetV};
}

SharedFile imageOf(const MeshFile& file, const aiString& name, InputFiles& files) {
  const Location where = Location::ofFile(file.path);
  if (const aiTexture* inside = name.data[0] == '*' ? file.scene->GetEmbeddedTexture(name.C_Str()) : nullptr) {
    // A texture that is still encoded keeps its length in bytes as its width.
    return std::make_shared<DeferredFile>(fmt::format("{} (image {})", file.path.string(), name.C_Str() + 1),
                                          std::string(reinterpret_cast<const char*>(inside->pcData), inside->mWidth),
                                          where);
  }
  return files.defer(file.locate(name.C_Str()), limits::kImageFileBytes, where);
}

}  // namespace

MeshMaterial readMeshMaterial(const MeshFile& file, unsigned index, InputFiles& files) {
  const aiMaterial& source = *file.scene->mMaterials[index];
  MeshMaterial material;
  auto color = property(source, aiColor4D(1, 1, 1, 1), AI_MATKEY_COLOR_DIFFUSE);
  if (file.format == MeshFormat::Gltf) {
    const auto mode = property(source, aiString(), AI_MATKEY_GLTF_ALPHAMODE);
    material.translucent = mode == aiString("BLEND");
    if (mode == aiString("MASK")) material.alphaCutoff = property(source, 0.5F, AI_MATKEY_GLTF_ALPHACUTOFF);
  } else if (file.format == MeshFormat::Obj) {
    color.a = property(source, 1.0F, AI_MATKEY_OPACITY);
    material.translucent = color.a < 1 || source.GetTextureCount(aiTextureType_OPACITY) > 0;
  }
  const bool isOpaque = !material.translucent && !material.alphaCutoff;
  if (hasOwnColor(file, index)) {
    material.color = {color.r, color.g, color.b, isOpaque ? 1 : color.a};
  } else if (color.a < 1 && !isOpaque) {
    material.color = {1, 1, 1, color.a};
  }

  const auto name = property(source, aiString(), AI_MATKEY_TEXTURE(kBaseColor, 0));
  if (name.length == 0) return material;
  TextureSource texture{.files = {imageOf(file, name, files)}};
  if (isOpaque) texture.format = {Channels::Rgb, Storage::Unorm8};
  material.texture = {.source = std::make_shared<TextureSource>(std::move(texture)),
                      .sampling = samplingOf(source),
                      .where = Location::ofFile(file.path)};
  material.uvSet = property(source, 0, AI_MATKEY_UVWSRC(kBaseColor, 0));
  if (file.format == MeshFormat::Gltf) material.uvTransform = uvTransformOf(source);
  return material;
}

}  // namespace glshot
