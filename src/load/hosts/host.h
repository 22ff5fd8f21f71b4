#pragma once

#include <functional>

#include "load/read/scene_builder.h"

// The programs that shaders are written for. Each has a file here, and a row in the table of host.cpp.
namespace glshot {

// A bare shader as it reads with no host.
struct BareShader {
  const ShaderText& text;
  const ShaderSource* source;  // null if it cannot be preprocessed
  const Settings& settings;    // what the user says of it: files, variant, options and job

  // Whether its text, or a file that it includes, has that word in its code.
  [[nodiscard]] bool mentions(std::string_view word) const;
  [[nodiscard]] bool hasFunction(std::string_view result, std::string_view name) const;
};

// What a host adds to a scene.
struct Lowering {
  Json keys;                           // laid under the user's. Its uniforms and textures need not be declared
  std::optional<Json> sampling;        // the settings of an image that gives none
  std::map<Stage, Wrapper> wrappers;   // for the user's shaders
  std::function<void(Scene&)> finish;  // what no key can say; may be empty
};

// Each host's sign, and what it makes of a shader.
bool isForIsf(const BareShader& shader);
Lowering lowerIsf(const BareShader& shader, SceneBuilder& builder);

bool isForTransition(const BareShader& shader);
Lowering lowerTransition(const BareShader& shader, SceneBuilder& builder);

bool isForGpuImage(const BareShader& shader);
Lowering lowerGpuImage(const BareShader& shader, SceneBuilder& builder);

bool isForGlslViewer(const BareShader& shader);
Lowering lowerGlslViewer(const BareShader& shader, SceneBuilder& builder);

// By the host that the settings name, or else by the first whose sign a bare shader shows. Nothing if there is none.
std::optional<Lowering> lowerForHost(const Settings& settings, bool isBareShader, SceneBuilder& builder);

// What hosts share.

// Keys in glshot's own text.
Json hostKeys(const std::string& json);

// For settings in comments: the lines that start with "uniform", and a null value that is placed at a part of one.
std::vector<std::string_view> uniformLinesOf(const SourcePiece& piece);
Json placeIn(const SourcePiece& piece, std::string_view part);

// A value for `shaders` that stands for one of glshot's own. It is written in ES 3.00, and given in `version`.
Json stockShaderKey(Stage stage, GlslVersion version, std::string_view text, SceneBuilder& builder);

// Sets "size" to the first of these samplers that the user has given an image.
void takeSizeOfImage(Json& keys, const Settings& settings, std::initializer_list<std::string_view> samplers);

// Unless the user gives it, the uniform "progress" runs from 0 to 1 over the frames. One frame keeps its value.
std::function<void(Scene&)> runProgress(const Settings& settings);

}  // namespace glshot
