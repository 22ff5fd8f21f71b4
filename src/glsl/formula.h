#pragma once

#include <functional>
#include <span>

#include "glsl/shader.h"

// One GLSL expression over uniforms, such as "1.0 / u_resolution.x", which glshot works out without a driver.
namespace glshot {

// The name of a uniform's type. Empty where there is no such uniform.
using UniformTypes = std::function<std::string_view(std::string_view name)>;

// A shader that holds nothing but the expression, and declares the uniforms that it names. An int may stand for a
// float. Its mistakes are placed at `where`, and `known` are the names to suggest.
SharedShader readFormula(const std::string& text, const Location& where, const UniformTypes& typeOf,
                         std::span<const std::string> known);

const glsl::Type& typeOfFormula(const ShaderSource& formula);

// `uniforms` are in the order of its facts. Nothing where GLSL defines no result, as for a division by zero.
std::optional<glsl::Values> evaluateFormula(const ShaderSource& formula, std::span<const glsl::Values> uniforms);

}  // namespace glshot
