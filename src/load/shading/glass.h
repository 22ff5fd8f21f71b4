#pragma once

#include "scene/scene.h"

namespace glshot {

// Once a scene's passes are read. In each, the glass of its models moves behind their other parts, and their blended
// parts behind that. A pass with glass gets one before it, which draws what the glass lets through on a new target.
void arrangeTransparency(Scene& scene);

}  // namespace glshot
