#pragma once

#include "glsl/shader.h"

namespace glshot {

// What a host writes around its user's shader, in GLSL ES 3.00. Each uniform has a line of its own, which is left out
// if the shader declares that name.
struct Wrapper {
  std::string before;
  std::string after;
  bool convertsImplicitly = false;  // an int may stand for a float, as in desktop GLSL
};

// The fragment output of a wrapped shader, which gl_FragColor stands for.
constexpr std::string_view kWrappedOutput = "glshot_output";

// As readShader. The shader may be written as for ES 1.00 or 3.00, since such hosts have used both.
SharedShader readWrappedShader(const ShaderText& text, Stage stage, const Wrapper& wrapper,
                               const ShaderSettings& settings, InputFiles& files);

}  // namespace glshot
