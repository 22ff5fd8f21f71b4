#pragma once

#include "load/read/shapes.h"

namespace glshot {

// Works out the counts that were left out, and holds all that `vertexShader` reads to be within its data.
Geometry makeGeometry(Reading& reading, const Settings& settings, const Shape& shape, const ShaderSource* vertexShader,
                      const Location& draw);

// One triangle that covers the surface.
Geometry fullScreenGeometry(Reading& reading, const Settings& settings);

}  // namespace glshot
