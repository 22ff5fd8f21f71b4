#pragma once

#include <glm/mat3x2.hpp>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "scene/scene.h"

// A material as glTF describes it, whatever file it came from. Factors and maps go by their glTF names, which the
// shaders of shaders/models/ use too.
namespace glshot {

// The error counts only if the image is drawn with.
using MapImage = std::variant<SharedFile, Error>;

struct TextureMap {
  MapImage image;
  Sampling sampling{Filter::LinearMipmapLinear, Filter::Linear, {Wrap::Repeat, Wrap::Repeat, Wrap::Clamp}};
  int coordinateSet = 0;
  glm::mat3x2 transform{1};  // of the coordinates, whose v runs upwards
  double amount = 1;         // a normal map's scale, or an occlusion map's strength
};

enum class AlphaMode { Opaque, Mask, Blend };

struct Material {
  std::string name;
  std::optional<Color> color;  // nothing where the file gives none
  AlphaMode alphaMode = AlphaMode::Opaque;
  double alphaCutoff = 0.5;
  bool isDoubleSided = true;
  bool isUnlit = false;
  bool hasGlossiness = false;  // and a specular colour, in place of roughness and metalness
  // Those of kFactors that the file gives, and kBaseColorMap and kMaps likewise.
  std::map<std::string_view, std::vector<double>> factors;
  std::map<std::string_view, TextureMap> maps;
};

// `owner` is the object of a glTF material that holds the property: an extension, a key, or "" for the material itself.
struct FactorKind {
  std::string_view owner;
  std::string_view name;
  size_t size = 1;
  double fallback = 0;
  double highest = 1;
  double lowest = 0;
};

struct MapKind {
  std::string_view owner;
  std::string_view name;
  bool isColor = false;  // and so stored as sRGB
};

constexpr double kEndless = 1e30;
constexpr std::string_view kBaseColorMap = "baseColorTexture";
constexpr std::string_view kMetalRoughness = "pbrMetallicRoughness";
constexpr std::string_view kSpecularGlossiness = "KHR_materials_pbrSpecularGlossiness";

inline constexpr auto kFactors = std::to_array<FactorKind>({
    {kMetalRoughness, "metallicFactor", 1, 1},
    {kMetalRoughness, "roughnessFactor", 1, 1},
    {kSpecularGlossiness, "glossinessFactor", 1, 1},
    {"", "emissiveFactor", 3, 0, 1e9},
    {"KHR_materials_emissive_strength", "emissiveStrength", 1, 1, 1e9},
    {"KHR_materials_ior", "ior", 1, 1.5, 1e9},
    {"KHR_materials_specular", "specularFactor", 1, 1},
    {"KHR_materials_specular", "specularColorFactor", 3, 1, 1e9},
    {"KHR_materials_transmission", "transmissionFactor"},
    {"KHR_materials_volume", "thicknessFactor", 1, 0, kEndless},
    {"KHR_materials_volume", "attenuationDistance", 1, kEndless, kEndless},
    {"KHR_materials_volume", "attenuationColor", 3, 1},
    {"KHR_materials_clearcoat", "clearcoatFactor"},
    {"KHR_materials_clearcoat", "clearcoatRoughnessFactor"},
    {"KHR_materials_sheen", "sheenColorFactor", 3},
    {"KHR_materials_sheen", "sheenRoughnessFactor"},
    {"KHR_materials_iridescence", "iridescenceFactor"},
    {"KHR_materials_iridescence", "iridescenceIor", 1, 1.3, 1e3, 1},
    {"KHR_materials_iridescence", "iridescenceThicknessMinimum", 1, 100, 1e6},
    {"KHR_materials_iridescence", "iridescenceThicknessMaximum", 1, 400, 1e6},
    {"KHR_materials_anisotropy", "anisotropyStrength"},
    {"KHR_materials_anisotropy", "anisotropyRotation", 1, 0, 1e6, -1e6},
});

inline constexpr auto kMaps = std::to_array<MapKind>({
    {kMetalRoughness, "metallicRoughnessTexture"},
    {kSpecularGlossiness, "specularGlossinessTexture", true},
    {"", "normalTexture"},
    {"", "occlusionTexture"},
    {"", "emissiveTexture", true},
    {"KHR_materials_specular", "specularTexture"},
    {"KHR_materials_specular", "specularColorTexture", true},
    {"KHR_materials_transmission", "transmissionTexture"},
    {"KHR_materials_volume", "thicknessTexture"},
    {"KHR_materials_clearcoat", "clearcoatTexture"},
    {"KHR_materials_clearcoat", "clearcoatRoughnessTexture"},
    {"KHR_materials_clearcoat", "clearcoatNormalTexture"},
    {"KHR_materials_sheen", "sheenColorTexture", true},
    {"KHR_materials_sheen", "sheenRoughnessTexture"},
    {"KHR_materials_iridescence", "iridescenceTexture"},
    {"KHR_materials_iridescence", "iridescenceThicknessTexture"},
    {"KHR_materials_anisotropy", "anisotropyTexture"},
});

}  // namespace glshot
