#pragma once

#include <array>

#include "glsl/shader.h"

namespace glshot {

// An int uniform of a mainCubemap shader: the face being drawn.
constexpr std::string_view kCubeFaceUniform = "glshot_face";

// The same of a mainSound shader: the number of the square block of samples being drawn.
constexpr std::string_view kSoundBlockUniform = "glshot_block";
constexpr int kSoundPassSide = 512;

enum class ShadertoyPass { Image, Buffer, Cube, Sound };
enum class ChannelType { Flat, Cube, Volume };

// Where a fragment shader is drawn, in case it turns out to be a Shadertoy shader.
struct ShadertoySetting {
  ShadertoyPass pass = ShadertoyPass::Image;  // an Image pass writes alpha 1
  std::array<ChannelType, 4> channels{};
  bool isExported = false;  // a pass of an export is one, whatever it defines

  auto operator<=>(const ShadertoySetting&) const = default;
};

// As readShader. One that has mainImage or mainCubemap and leaves main to Shadertoy gets the site's uniforms and a
// main.
SharedShader readFragmentShader(const ShaderText& text, const ShadertoySetting& setting, const ShaderSettings& settings,
                                InputFiles& files);

}  // namespace glshot
