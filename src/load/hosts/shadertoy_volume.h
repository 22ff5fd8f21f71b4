#pragma once

#include "scene/scene.h"

// The files of Shadertoy's 3D textures.
namespace glshot {

bool isShadertoyVolume(const Path& file);

// Fills in the shape, the data and its format.
void readShadertoyVolume(const Path& file, const Location& namedAt, InputFiles& files, TextureSource& source);

}  // namespace glshot
