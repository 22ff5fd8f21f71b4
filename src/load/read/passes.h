#pragma once

#include <vector>

#include "load/read/names.h"
#include "load/read/textures.h"

namespace glshot {

// A scene's settings, once its files, variant, options and job are laid over one another.
struct SceneSettings {
  Settings all;
  Settings own;                           // before options and job
  std::vector<const Json*> forcedNames;   // objects of uniforms, textures and defines that win at every level
  const Json* samplerSettings = nullptr;  // of --texture NAME.SETTING=VALUE, by sampler
  const Json* hostSampling = nullptr;     // the settings of an image that gives none
  bool followsClip = false;               // the size, rate and length that are not given are those of the first clip
  std::unique_ptr<ImageReplacer> replacer = std::make_unique<ImageReplacer>();  // owns values that these point to
};

// Fills the scene's passes and background. The shaders `ofCalls` may use the scene's uniforms and textures too.
void readPasses(SceneBuilder& builder, const SceneSettings& settings, TextureReader& textures,
                const ShadersBelow& ofCalls);

}  // namespace glshot
