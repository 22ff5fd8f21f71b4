#pragma once

#include "glsl/shader.h"

// The shaders that glshot supplies where a scene leaves one out.
namespace glshot {

// The vec2 attribute of the full-screen vertex shader: a position in clip coordinates.
constexpr std::string_view kCornerAttribute = "glshot_corner";

// The built-in shader's uniforms, which a draw's `effect` sets.
constexpr std::string_view kEffectColor = "glshot_color";  // vec4
constexpr std::string_view kEffectLight = "glshot_light";  // vec3 towards the light, in the world; zero: by the camera
constexpr std::string_view kEffectAmbient = "glshot_ambient";  // float
constexpr std::string_view kEffectCutoff = "glshot_cutoff";    // float, with EffectFeatures::cutOut

// Which of a_normal, a_color, a_texcoord and a_texcoord1 a draw gives. a_position is always there.
struct GeometryInputs {
  bool normal = false;
  bool color = false;
  bool texcoord = false;
  bool texcoord1 = false;
  bool sizesPoints = false;  // by the uniforms glshot_pointSize and glshot_resolution

  auto operator<=>(const GeometryInputs&) const = default;
};

enum class Combine { Modulate, Decal, Replace };

struct EffectFeatures {
  bool texture0 = false;
  bool texture1 = false;
  bool lit = false;
  Combine combine = Combine::Modulate;
  bool cutOut = false;    // fragments of less alpha than the cutoff are dropped, and the rest are opaque
  bool twoSided = false;  // a normal that faces away from the camera is turned round

  auto operator<=>(const EffectFeatures&) const = default;
};

// A line that switches a part of such a shader on, or nothing.
std::string defineIf(bool condition, std::string_view name);

// Vertex shaders in the version of the next stage, which feed its inputs. They read the u_...Matrix built-in uniforms.
SharedShader fullScreenVertexShader(const ShaderSource& fragment);
SharedShader geometryVertexShader(const ShaderSource& next, const GeometryInputs& inputs);

// `before` is the user's stage that feeds it, or null.
SharedShader builtInFragmentShader(const EffectFeatures& features, const ShaderSource* before);

}  // namespace glshot
