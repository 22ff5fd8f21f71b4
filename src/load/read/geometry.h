#pragma once

#include "load/read/vertex_sets.h"

namespace glshot {

// Works out the counts that were left out, and checks that `vertexShader` reads no vertex past the end of its data.
Geometry makeGeometry(SceneBuilder& builder, const Settings& settings, const VertexSet& vertexSet,
                      const ShaderSource* vertexShader, const Location& draw);

// One triangle that covers the surface.
Geometry fullScreenGeometry(SceneBuilder& builder, const Settings& settings);

}  // namespace glshot
