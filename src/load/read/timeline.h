#pragma once

#include "load/read/passes.h"

// A scene's frames and sound, and how they and its size can follow a texture.
namespace glshot {

// The value of `textures`, at any level, for the sampler that `name` names.
const Json& textureNamedBy(const Json& name, const Settings& settings);

// Fills the scene's timeline. Returns the clip whose size the output takes unless it is given one, if any.
const MediaClip* readTimeline(SceneBuilder& builder, const SceneSettings& settings, TextureReader& textures);

// Fills the scene's sound track, once its passes are read.
void readAudio(SceneBuilder& builder, const Settings& settings, TextureReader& textures);

}  // namespace glshot
