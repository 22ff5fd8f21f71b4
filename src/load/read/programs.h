#pragma once

#include <memory>

#include "load/read/vertex_sets.h"

namespace glshot {

// The shaders that a draw names. Any may be null.
struct GivenShaders {
  SharedShader vertex;
  SharedShader fragment;
  SharedShader compute;
  std::vector<SharedShader> middle;  // tessellation and geometry stages, in order; none is null

  // All but the compute shader, in order.
  [[nodiscard]] std::vector<SharedShader> drawing() const;
  // The stage that feeds the fragment stage.
  [[nodiscard]] const SharedShader& last() const { return middle.empty() ? vertex : middle.back(); }
};

// Makes programs of the shaders that a scene names, and supplies those that it leaves out.
class ProgramReader {
 public:
  explicit ProgramReader(SceneBuilder& builder) : builder_(builder) {}

  // A Shadertoy shader comes back whole, with its uniforms and its main.
  GivenShaders given(const Settings& settings, const Pass& pass, TextureReader& textures);

  SharedShader fullScreenVertex(const SharedShader& fragment);
  SharedShader geometryVertex(const SharedShader& next, const VertexSet& vertexSet, bool sizesPoints);
  // `before` is the user's stage that feeds it, or null.
  SharedShader builtInFragment(const EffectFeatures& features, const SharedShader& before);

  // One object for equal stages, so that the renderer links them once.
  std::shared_ptr<const ProgramSource> program(const std::vector<SharedShader>& stages, bool fullScreen = false,
                                               bool masksAlpha = false);

 private:
  ShadertoySetting shadertoySetting(const Settings& settings, const Pass& pass, TextureReader& textures);

  SceneBuilder& builder_;
  SharedShader firstOfUser_;  // which makes the scene ES or desktop
  Memo<const ShaderSource*, SharedShader> fullScreenVertices_;
  Memo<std::pair<const ShaderSource*, GeometryInputs>, SharedShader> geometryVertices_;
  Memo<std::pair<EffectFeatures, const ShaderSource*>, SharedShader> builtInFragments_;
  Memo<std::pair<std::vector<SharedShader>, bool>, std::shared_ptr<const ProgramSource>> programs_;
};

}  // namespace glshot
