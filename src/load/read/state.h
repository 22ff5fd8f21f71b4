#pragma once

#include "load/read/reading.h"

namespace glshot {

// Blending, depth and the other fixed-function keys. Rectangles and line widths are multiplied by `pixelScale`.
DrawState readDrawState(Reading& reading, const Settings& settings, double pixelScale);

}  // namespace glshot
