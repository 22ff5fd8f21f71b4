#pragma once

#include <memory>

#include "scene/scene.h"

// An environment as textures. Each is made once in a process, however many scenes use it. A null file is the studio.
namespace glshot {

// Its light as surfaces of each roughness mirror it, for shaders/models/environment.glsl.
std::shared_ptr<const TextureSource> environmentAtlas(const SharedFile& file);

// Its image, for a background.
std::shared_ptr<const TextureSource> environmentPanorama(const SharedFile& file);

}  // namespace glshot
