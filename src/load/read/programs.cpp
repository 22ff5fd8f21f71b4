#include "load/read/programs.h"

namespace glshot {

std::vector<SharedShader> GivenShaders::drawing() const {
  std::vector<SharedShader> stages{vertex, fragment};
  stages.insert(stages.begin() + 1, middle.begin(), middle.end());
  std::erase(stages, nullptr);
  return stages;
}

ShadertoySetting ProgramReader::shadertoySetting(const Settings& settings, const Pass& pass, TextureReader& textures) {
  ShadertoySetting setting{!pass.faces.empty()    ? ShadertoyPass::Cube
                           : pass.targets.empty() ? ShadertoyPass::Image
                                                  : ShadertoyPass::Buffer};
  if (builder_.isSoundPass) setting.pass = ShadertoyPass::Sound;
  constexpr std::array kChannels{"iChannel0", "iChannel1", "iChannel2", "iChannel3"};
  for (size_t index = 0; index < kChannels.size(); ++index) {
    const Json* texture = settings.find("textures", kChannels.at(index));
    if (texture == nullptr || texture->isList()) continue;
    builder_.read(texture, setting.channels.at(index), [&](const Json& value) { return textures.channelType(value); });
  }
  return setting;
}

GivenShaders ProgramReader::given(const Settings& settings, const Pass& pass, TextureReader& textures) {
  GivenShaders shaders;
  bool good = true;
  const auto load = [&](Stage stage, SharedShader& into) {
    const Json* value = settings.find("shaders", keys::kShaders.at(static_cast<size_t>(stage)));
    if (value == nullptr) return;
    const ShadertoySetting setting =
        stage == Stage::Fragment ? shadertoySetting(settings, pass, textures) : ShadertoySetting{};
    good &= attempt(builder_.mistakes, [&] { into = builder_.shaders.read(*value, stage, settings, setting); });
  };
  load(Stage::Vertex, shaders.vertex);
  for (const Stage stage : {Stage::TessControl, Stage::TessEvaluation, Stage::Geometry})
    load(stage, shaders.middle.emplace_back());
  std::erase(shaders.middle, nullptr);
  load(Stage::Fragment, shaders.fragment);
  load(Stage::Compute, shaders.compute);
  if (!good) throw Abandoned();
  return shaders;
}

SharedShader ProgramReader::fullScreenVertex(const SharedShader& fragment) {
  return fullScreenVertices_.get(fragment.get(), [&] { return fullScreenVertexShader(*fragment); });
}

SharedShader ProgramReader::geometryVertex(const SharedShader& next, const VertexSet& vertexSet, bool sizesPoints) {
  const bool isMesh = vertexSet.part != nullptr;  // which gets zeros for what it lacks
  const GeometryInputs inputs{.normal = isMesh || vertexSet.has("a_normal"),
                              .color = vertexSet.has("a_color"),
                              .texcoord = isMesh || vertexSet.has("a_texcoord"),
                              .texcoord1 = vertexSet.has("a_texcoord1"),
                              .sizesPoints = sizesPoints};
  return geometryVertices_.get({next.get(), inputs}, [&] { return geometryVertexShader(*next, inputs); });
}

SharedShader ProgramReader::builtInFragment(const EffectFeatures& features, const SharedShader& before) {
  return builtInFragments_.get({features, before.get()}, [&] { return builtInFragmentShader(features, before.get()); });
}

std::shared_ptr<const ProgramSource> ProgramReader::program(const std::vector<SharedShader>& stages, bool fullScreen,
                                                            bool masksAlpha) {
  return programs_.get({stages, masksAlpha}, [&] {
    for (const SharedShader& shader : stages) {
      if (shader->isStock) continue;
      if (!firstOfUser_) firstOfUser_ = shader;
      requireOneDialect(*shader, *firstOfUser_);
    }
    return std::make_shared<ProgramSource>(ProgramSource{.stages = stages,
                                                         .precision = builder_.precision,
                                                         .fullScreen = fullScreen,
                                                         .masksAlpha = masksAlpha,
                                                         .mustBePortable = builder_.overrides.portable});
  });
}

}  // namespace glshot
