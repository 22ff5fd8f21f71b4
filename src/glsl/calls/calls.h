#pragma once

#include "glsl/shader.h"

// Turns expressions over a library of functions into fragment shaders that write their values to an rgba32f target.
namespace glshot {

// One expression. A draw of `shader` with these uniforms, onto `pixels` pixels of a row, writes its value.
struct ShaderCall {
  SharedShader shader;
  std::shared_ptr<const glsl::Type> type;
  std::map<std::string, std::vector<double>> uniforms;
  int pixels = 1;
};

// The target of all a scene's calls.
constexpr std::string_view kCallsTarget = "glshot_calls";
// A float that the draw must give too: the x of its first pixel.
constexpr std::string_view kCallLeftUniform = "glshot_left";
// What the target must be cleared to, so that a value that was never written can be told.
constexpr float kUnwrittenChannel = 0x1.234568p-100F;

// One for each of `expressions`, which is not empty. Many share a shader.
std::vector<ShaderCall> readShaderCalls(std::span<const ShaderText* const> library,
                                        std::span<const SourcePiece> expressions, const ShaderSettings& settings,
                                        InputFiles& files);

// The numbers of a value (glsl/values.h), from the channels of its pixels. Nothing if the fragment was discarded.
std::optional<std::vector<double>> valueOfCall(const glsl::Type& type, std::span<const double> channels);

}  // namespace glshot
