#pragma once

#include "load/read/scene_builder.h"

namespace glshot {

void readTargets(SceneBuilder& builder, const Json& targets);

void readBuffers(SceneBuilder& builder, const Json& buffers);

// Once the output's sizes are known.
void checkTargetSizes(SceneBuilder& builder);

// Bad input if the buffers and targets, each within its own limit, are too much together.
void checkSceneMemory(const Scene& scene);

// Bad input past glshot's limits. `what` is "the output" or the like.
void checkSurfaceSize(Size size, std::string_view what, const Location& where);

}  // namespace glshot
