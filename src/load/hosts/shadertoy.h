#pragma once

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "load/hosts/shadertoy_channels.h"

// Rewrites what comes from Shadertoy as the keys of an ordinary scene.
namespace glshot {

// The shaders of an export, in any of its forms. Empty for any other JSON.
std::vector<const Json*> shadertoyShaders(const Json& root);

// What tells each of several shaders apart in a file name: "_" and its id. Just "" for a single one.
std::vector<std::string> shadertoySuffixes(std::span<const Json* const> shaders);

// `scenes` is an export and those that extend it. Lists each key that would have no effect, or would drop the export.
void checkKeysBesideExport(const std::deque<Json>& scenes, const Json& job, ErrorList& mistakes);

struct ShadertoyScenes {
  Json picture;
  std::optional<Json> sound;  // to be read as a Sound pass
};

ShadertoyScenes importShadertoy(const Json& shader, ShadertoyMedia& media);

// The size and opacity of the site's canvas, as a scene that errors place at `place`.
Json shadertoyCanvas(const Json& place);

}  // namespace glshot
