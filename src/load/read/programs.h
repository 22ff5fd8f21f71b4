#pragma once

#include <memory>
#include <tuple>

#include "load/read/shapes.h"

namespace glshot {

// Json::imported of a fragment shader that is already loaded.
struct ImportedShader {
  Shader shader;
  bool isExported = false;  // a pass of a Shadertoy export, whatever it defines
};

// Image or Cube for a shader that leaves main to Shadertoy.
std::optional<ShadertoyPass> shadertoyEntryOf(const ShaderSource& shader);

// The shaders that a draw names. Any may be null.
struct GivenShaders {
  Shader vertex;
  Shader fragment;
  Shader compute;
  bool isShadertoy = false;
};

// Loads the shaders that a scene names, and supplies those that it leaves out.
class ProgramReader {
 public:
  explicit ProgramReader(Reading& reading) : reading_(reading) {}

  // A Shadertoy shader comes back whole, with its uniforms and its main.
  GivenShaders given(const Settings& settings, const Pass& pass, TextureReader& textures);

  Shader fullScreenVertex(const Shader& fragment);
  Shader geometryVertex(const Shader& fragment, const Shape& shape);
  Shader builtInFragment(const EffectFeatures& features, int version);

  // Adds the draw's defines.
  std::shared_ptr<const ProgramSource> program(ProgramSource source, const Settings& settings);

 private:
  const Shader& shader(const Json& value);
  Shader readShader(const Json& value);
  Shader underDefines(const Shader& shader, const Settings& settings);

  Reading& reading_;
  Memo<const Json*, Shader> written_;
  Memo<Path, Shader> files_;
  Memo<std::pair<const ShaderSource*, std::vector<std::string>>, Shader> reread_;
  Memo<const Json*, std::string> defines_;
  Memo<const ShaderSource*, std::optional<ShadertoyPass>> shadertoyEntries_;
  Memo<std::tuple<const ShaderSource*, ShadertoyPass, std::array<ChannelType, 4>>, Shader> wrapped_;
  Memo<const ShaderSource*, Shader> fullScreenVertices_;
  Memo<std::pair<const ShaderSource*, GeometryInputs>, Shader> geometryVertices_;
  Memo<std::pair<EffectFeatures, int>, Shader> builtInFragments_;
  Memo<std::pair<std::array<const ShaderSource*, 3>, std::map<std::string, std::string>>,
       std::shared_ptr<const ProgramSource>>
      programs_;
};

}  // namespace glshot
