#pragma once

#include <memory>
#include <tuple>

#include "load/read/vertex_sets.h"

namespace glshot {

// Json::imported of a fragment shader that is already loaded.
struct ImportedShader {
  SharedShader shader;
  bool isExported = false;  // a pass of a Shadertoy export, whatever it defines
};

// Image or Cube for a shader that leaves main to Shadertoy.
std::optional<ShadertoyPass> shadertoyEntryOf(const ShaderSource& shader);

// The shaders that a draw names. Any may be null.
struct GivenShaders {
  SharedShader vertex;
  SharedShader fragment;
  SharedShader compute;
  bool isShadertoy = false;
};

// Loads the shaders that a scene names, and supplies those that it leaves out.
class ProgramReader {
 public:
  explicit ProgramReader(SceneBuilder& builder) : builder_(builder) {}

  // A Shadertoy shader comes back whole, with its uniforms and its main.
  GivenShaders given(const Settings& settings, const Pass& pass, TextureReader& textures);

  SharedShader fullScreenVertex(const SharedShader& fragment);
  SharedShader geometryVertex(const SharedShader& fragment, const VertexSet& vertexSet);
  SharedShader builtInFragment(const EffectFeatures& features, int version);

  // Adds the draw's defines.
  std::shared_ptr<const ProgramSource> program(ProgramSource source, const Settings& settings);

 private:
  const SharedShader& shader(const Json& value);
  SharedShader readShader(const Json& value);
  SharedShader underDefines(const SharedShader& shader, const Settings& settings);

  SceneBuilder& builder_;
  Memo<const Json*, SharedShader> written_;
  Memo<Path, SharedShader> files_;
  Memo<std::pair<const ShaderSource*, std::vector<std::string>>, SharedShader> reread_;
  Memo<const Json*, std::string> defines_;
  Memo<const ShaderSource*, std::optional<ShadertoyPass>> shadertoyEntries_;
  Memo<std::tuple<const ShaderSource*, ShadertoyPass, std::array<ChannelType, 4>>, SharedShader> wrapped_;
  Memo<const ShaderSource*, SharedShader> fullScreenVertices_;
  Memo<std::pair<const ShaderSource*, GeometryInputs>, SharedShader> geometryVertices_;
  Memo<std::pair<EffectFeatures, int>, SharedShader> builtInFragments_;
  Memo<std::pair<std::array<const ShaderSource*, 3>, std::map<std::string, std::string>>,
       std::shared_ptr<const ProgramSource>>
      programs_;
};

}  // namespace glshot
