#pragma once

#include "load/read/scene_builder.h"

namespace glshot {

// Blending, depth and the other fixed-function keys. Rectangles and line widths are multiplied by `pixelScale`.
DrawState readDrawState(SceneBuilder& builder, const Settings& settings, double pixelScale);

}  // namespace glshot
