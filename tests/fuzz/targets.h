#pragma once

#include <string_view>

// Each takes any bytes, and needs a Sandbox. An Error is a proper answer, so whatever else comes out is a fault.
namespace glshot::fuzz {

void scene(std::string_view input);
// Form feeds divide the input into the shader, then "a.glsl" and "b.glsl" for it to include.
void shader(std::string_view input);
// With a replacement for a channel and a folder of media.
void shadertoy(std::string_view input);
// The stream of `glshot batch`.
void job(std::string_view input);
// An option a line, as in "--size 8x8". They are laid over a scene.
void options(std::string_view input);
// A line with the file's extension, then the file. Not FBX or DAE, which assimp reads.
void model(std::string_view input);

}  // namespace glshot::fuzz
