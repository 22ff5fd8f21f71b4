#include "load/shading/physical.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "glsl/stock.h"
#include "load/shading/environment.h"

namespace glshot {
namespace {

// The layers that a factor of zero turns off, which saves compiling them.
constexpr auto kLayers = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"HAS_TRANSMISSION", "transmissionFactor"},
    {"HAS_CLEARCOAT", "clearcoatFactor"},
    {"HAS_SHEEN", "sheenColorFactor"},
    {"HAS_IRIDESCENCE", "iridescenceFactor"},
    {"HAS_ANISOTROPY", "anisotropyStrength"},
});

bool isAboveZero(const Material& material, std::string_view factor) {
  const auto found = material.factors.find(factor);
  return found != material.factors.end() && std::ranges::max(found->second) > 0;
}

std::string layerSettings(const Material& material) {
  std::string settings = defineIf(material.hasGlossiness, "HAS_GLOSSINESS");
  for (const auto& [macro, factor] : kLayers) settings += defineIf(isAboveZero(material, factor), macro);
  return settings;
}

void addFactors(const Material& material, bool isLit, Draw& draw, MaterialProgramText& text) {
  for (const FactorKind& kind : kFactors) {
    const auto given = material.factors.find(kind.name);
    const bool isGiven = given != material.factors.end() && !material.isUnlit;
    const std::string_view type = kind.size == 1 ? "float" : "vec3";
    const std::string name = fmt::format("glshot_{}", kind.name);
    if (name == kTransmissionUniform && !(isLit && isAboveZero(material, kind.name))) continue;
    std::vector<double> value = isGiven ? given->second : std::vector(kind.size, kind.fallback);
    for (double& number : value) number = std::clamp(number, kind.lowest, kind.highest);
    draw.uniforms[name] = constantValue(std::move(value));
    text.fragmentDeclarations += fmt::format("uniform {} {};\n", type, name);
  }
}

// A texture that a scene gives holds sRGB, as a base colour map does.
std::shared_ptr<const TextureBinding> asColorMap(const TextureBinding& given) {
  TextureBinding binding = given;
  if (binding.source) {
    TextureSource source = *binding.source;
    source.srgb = !source.format || !(source.format->isInteger() || source.format->isPacked());
    binding.source = std::make_shared<TextureSource>(std::move(source));
  }
  return std::make_shared<TextureBinding>(std::move(binding));
}

}  // namespace

PhysicalShading::PhysicalShading(const Mesh& mesh, const Look& look, const Location& where)
    : mesh_(mesh), look_(look), where_(where) {
  const TransformStep turn{TransformStep::Kind::Rotate, Animated::constant({look.environment.rotation}),
                           Animated::constant({0, 1, 0})};
  const auto valueOf = [](auto content) { return std::make_shared<Value>(Value{std::move(content)}); };
  shared_.uniforms = {{std::string(kExposureUniform), constantValue({look.exposure})},
                      {std::string(kKeepsLightUniform), valueOf(false)},
                      {"glshot_environmentIntensity", constantValue({look.environment.intensity})},
                      {"glshot_environmentTurn", valueOf(Transform{{turn}})},
                      {"glshot_modelView", valueOf(BuiltInValue{BuiltIn::ModelViewMatrix})},
                      {"glshot_trustsWinding", valueOf(mesh.model->isGltf)}};
  shared_.textures["glshot_environment"] = std::make_shared<TextureBinding>(
      TextureBinding{.source = environmentAtlas(look.environment.file), .where = where});
  addLights();
}

void PhysicalShading::addLights() {
  Value::List matrices;
  std::vector<double> colors;
  std::vector<double> limits;
  for (const Light& light : mesh_.model->lights) {
    matrices.push_back({transformOfNode(mesh_, light.node)});
    colors.insert(colors.end(),
                  {light.intensity.r, light.intensity.g, light.intensity.b, light.isDirectional ? 1.0 : 0});
    const double outer = light.cone ? std::cos((*light.cone)[1]) : 0;
    const double scale = light.cone ? 1 / std::max(std::cos((*light.cone)[0]) - outer, 0.001) : 0;
    limits.insert(limits.end(),
                  {light.range ? std::min(1 / *light.range, 1e9) : 0, scale, light.cone ? -outer * scale : 1, 0});
  }
  if (matrices.empty()) return;
  shared_.uniforms["glshot_lightMatrices"] = std::make_shared<Value>(Value{std::move(matrices)});
  shared_.uniforms["glshot_lightColors"] = constantValue(std::move(colors));
  shared_.uniforms["glshot_lightLimits"] = constantValue(std::move(limits));
}

void PhysicalShading::addMaps(const MeshPart& part, Draw& draw, MaterialProgramText& text) const {
  std::map<std::string_view, BoundMap> maps = part.maps;
  const auto given = draw.textures.find("u_tex0");
  if (given != draw.textures.end() && given->second && draw.geometry->attributes.contains("a_texcoord"))
    maps[kBaseColorMap] = {asColorMap(*given->second), "a_texcoord"};

  std::set<std::string> attributes;
  std::string& fragment = text.fragmentDeclarations;
  const auto addMap = [&](std::string_view name, const std::string& sampler) {
    const auto map = maps.find(name);
    if (map == maps.end()) {
      fragment += fmt::format("#define {} vec4(1.0)\n", name);
      return;
    }
    const auto& [binding, coordinates, amount] = map->second;
    attributes.insert(coordinates);
    draw.textures[sampler] = binding;
    draw.uniforms[sampler + "Amount"] = constantValue({amount});
    fragment += fmt::format("#define HAS_{0}\n#define {0} texture({1}, v_{2})\n", name, sampler, coordinates);
    fragment += fmt::format("uniform sampler2D {0};\nuniform float {0}Amount;\n", sampler);
  };
  addMap(kBaseColorMap, "u_tex0");
  for (const MapKind& kind : kMaps) addMap(kind.name, fmt::format("glshot_{}", kind.name));

  // Where the file gives no tangents, they follow the coordinates of the first map that needs them.
  std::string tangentCoordinates;
  if (isAboveZero(*part.material, "anisotropyStrength") && draw.geometry->attributes.contains("a_texcoord"))
    tangentCoordinates = "a_texcoord";
  for (const std::string_view name : {"anisotropyTexture", "clearcoatNormalTexture", "normalTexture"}) {
    if (maps.contains(name)) tangentCoordinates = maps[name].coordinates;
  }
  const bool needsTangents = !tangentCoordinates.empty() || isAboveZero(*part.material, "anisotropyStrength");
  if (text.isLit && needsTangents && draw.geometry->attributes.contains("glshot_tangent")) {
    text.settings += "#define HAS_TANGENTS\n";
  } else if (!tangentCoordinates.empty()) {
    attributes.insert(tangentCoordinates);
    fragment += fmt::format("#define TANGENT_COORDINATES v_{}\n", tangentCoordinates);
  }

  std::string copies;
  for (const std::string& attribute : attributes) {
    text.vertexDeclarations += fmt::format("in vec2 {0};\nout vec2 v_{0};\n", attribute);
    fragment += fmt::format("in vec2 v_{};\n", attribute);
    copies += fmt::format(" v_{0} = {0};", attribute);
  }
  text.vertexDeclarations += fmt::format("#define PASS_COORDINATES{}\n", copies);
}

void PhysicalShading::shade(const MeshPart& part, Draw& draw) const {
  const Material& material = *part.material;
  MaterialProgramText text{.isLit = !material.isUnlit && draw.geometry->attributes.contains("a_normal")};
  text.settings = defineIf(!text.isLit, "UNLIT");
  text.fragmentDeclarations = fmt::format("#define LIGHTS {}\n", mesh_.model->lights.size()) +
                              defineIf(material.alphaMode == AlphaMode::Mask, "IS_MASKED") +
                              defineIf(material.alphaMode == AlphaMode::Blend, "IS_BLENDED") + layerSettings(material);
  draw.uniforms.insert(shared_.uniforms.begin(), shared_.uniforms.end());
  draw.textures.insert(shared_.textures.begin(), shared_.textures.end());
  draw.uniforms["glshot_cutoff"] = constantValue({material.alphaCutoff});
  draw.uniforms["glshot_nodeScale"] = constantValue({std::min(part.nodeScale, 1e9)});
  addFactors(material, text.isLit, draw, text);
  addMaps(part, draw, text);
  draw.program = materialProgram(text, look_.toneMap);
}

Draw PhysicalShading::sky(const Draw& model) const {
  Draw sky = skyDraw(look_.toneMap);
  sky.uniforms = shared_.uniforms;
  const Sampling around{Filter::LinearMipmapLinear, Filter::Linear, {Wrap::Repeat, Wrap::Clamp, Wrap::Clamp}};
  sky.textures["glshot_panorama"] = std::make_shared<TextureBinding>(
      TextureBinding{.source = environmentPanorama(look_.environment.file), .sampling = around, .where = where_});
  sky.state = {
      .depth = Depth{CompareFunc::LessEqual, false}, .viewport = model.state.viewport, .scissor = model.state.scissor};
  std::tie(sky.camera, sky.firstFrame, sky.lastFrame, sky.where) =
      std::tie(model.camera, model.firstFrame, model.lastFrame, model.where);
  return sky;
}

}  // namespace glshot
