#pragma once

#include "load/read/settings.h"
#include "scene/scene.h"

namespace glshot {

// How many vertices it takes to draw anything.
int verticesOfOne(const Geometry& geometry);

// Bad input unless each stage of the draw's program takes what comes to it. GL would only refuse to draw.
void checkPrimitive(const Draw& draw, const Settings& settings);

}  // namespace glshot
