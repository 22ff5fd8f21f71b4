#include <algorithm>
#include <cmath>

#include "load/models/gltf/readers.h"

namespace glshot {
namespace {

constexpr std::string_view kUnlit = "KHR_materials_unlit";

// glTF uses GL's numbers.
Filter filterOf(const Json& sampler, std::string_view key, Filter fallback) {
  switch (wholeIn(sampler, key)) {
    case 9728: return Filter::Nearest;
    case 9729: return Filter::Linear;
    case 9984: return Filter::NearestMipmapNearest;
    case 9985: return Filter::LinearMipmapNearest;
    case 9986: return Filter::NearestMipmapLinear;
    default: return fallback;
  }
}

Wrap wrapOf(const Json& sampler, std::string_view key) {
  const size_t mode = wholeIn(sampler, key);
  return mode == 33071 ? Wrap::Clamp : mode == 33648 ? Wrap::Mirror : Wrap::Repeat;
}

Sampling samplingOf(const Json& sampler) {
  return {filterOf(sampler, "minFilter", Filter::LinearMipmapLinear),
          std::min(filterOf(sampler, "magFilter", Filter::Linear), Filter::Linear),
          {wrapOf(sampler, "wrapS"), wrapOf(sampler, "wrapT"), Wrap::Clamp}};
}

// glTF's v runs downwards, so this turns it over before and after.
glm::mat3x2 coordinateTransformOf(const Json& transform) {
  const std::vector<double> offset = numbersIn(&transform, "offset", 2).value_or(std::vector{0.0, 0.0});
  const std::vector<double> scale = numbersIn(&transform, "scale", 2).value_or(std::vector{1.0, 1.0});
  const double angle = numberIn(&transform, "rotation").value_or(0);
  const glm::dvec2 alongU = scale[0] * glm::dvec2(std::cos(angle), std::sin(angle));
  const glm::dvec2 alongV = scale[1] * glm::dvec2(-std::sin(angle), std::cos(angle));
  return {alongU, alongV, glm::dvec2(offset[0], 1 - offset[1]) - alongV};
}

// Nothing for a texture with no image at all, which viewers leave out.
std::optional<MapImage> imageOf(const Json& texture, GltfDocument& document) {
  const Json* webp = extensionOf(&texture, "EXT_texture_webp");
  if (const Json* source = (webp != nullptr ? *webp : texture).find("source")) return document.image(*source);
  const Json* extensions = texture.find("extensions");
  if (extensions == nullptr || extensions->members().empty()) return std::nullopt;
  const std::string& name = extensions->members().front().key;
  return badInput(texture.where(),
                  "this texture has only an image of {}{}, which is not supported; export PNG, JPEG or WebP", name,
                  name.ends_with("basisu") ? " (KTX2)" : "");
}

void readMap(const Json* owner, std::string_view key, std::string_view name, GltfDocument& document,
             Material& material) {
  const Json* info = objectIn(owner, key);
  if (info == nullptr) return;
  const Json& texture = document.item("textures", info->require("index"));
  std::optional<MapImage> image = imageOf(texture, document);
  if (!image) return;
  TextureMap& map = material.maps[name] = {std::move(*image)};
  if (const Json* sampler = texture.find("sampler")) map.sampling = samplingOf(document.item("samplers", *sampler));
  map.coordinateSet = static_cast<int>(wholeIn(*info, "texCoord"));
  map.amount = std::clamp(numberIn(info, "scale").value_or(numberIn(info, "strength").value_or(1)), -1e6, 1e6);
  if (const Json* transform = extensionOf(info, "KHR_texture_transform")) {
    map.transform = coordinateTransformOf(*transform);
    if (const Json* set = transform->find("texCoord")) map.coordinateSet = readInt(*set);
  }
}

void readAlphaMode(const Json& description, Material& material) {
  const std::string mode = stringIn(description, "alphaMode");
  if (mode == "MASK") material.alphaMode = AlphaMode::Mask;
  if (mode == "BLEND") material.alphaMode = AlphaMode::Blend;
  material.alphaCutoff = std::clamp(numberIn(&description, "alphaCutoff").value_or(material.alphaCutoff), 0.0, 2.0);
}

}  // namespace

Material readMaterial(const Json& description, GltfDocument& document) {
  const Json* glossy = extensionOf(&description, kSpecularGlossiness);
  const Json* doubleSided = description.find("doubleSided");
  Material material{.name = stringIn(description, "name"),
                    .isDoubleSided = doubleSided != nullptr && readBool(*doubleSided),
                    .isUnlit = extensionOf(&description, kUnlit) != nullptr,
                    .hasGlossiness = glossy != nullptr};
  readAlphaMode(description, material);
  // Beside specular and glossiness, metal and roughness are only there for viewers that lack them.
  const auto ownerOf = [&](std::string_view name) -> const Json* {
    if (name == kMetalRoughness) return glossy != nullptr ? nullptr : objectIn(&description, name);
    return name.empty() ? &description : extensionOf(&description, name);
  };
  for (const FactorKind& kind : kFactors) {
    const Json* owner = ownerOf(kind.owner);
    if (kind.size > 1) {
      if (auto numbers = numbersIn(owner, kind.name, kind.size)) material.factors[kind.name] = std::move(*numbers);
    } else if (const std::optional<double> number = numberIn(owner, kind.name)) {
      material.factors[kind.name] = {*number};
    }
  }
  for (const MapKind& kind : kMaps) readMap(ownerOf(kind.owner), kind.name, kind.name, document, material);

  const Json* base = glossy != nullptr ? glossy : ownerOf(kMetalRoughness);
  const auto color = numbersIn(base, glossy != nullptr ? "diffuseFactor" : "baseColorFactor", 4);
  material.color = color ? Color{(*color)[0], (*color)[1], (*color)[2], (*color)[3]} : Color{1, 1, 1, 1};
  readMap(base, glossy != nullptr ? "diffuseTexture" : kBaseColorMap, kBaseColorMap, document, material);
  if (auto specular = numbersIn(glossy, "specularFactor", 3)) material.factors["specularColorFactor"] = *specular;
  return material;
}

bool isMaterialExtension(std::string_view name) {
  return name == kUnlit || (name.starts_with("KHR_") && std::ranges::count(kFactors, name, &FactorKind::owner) > 0);
}

}  // namespace glshot
