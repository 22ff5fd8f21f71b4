#pragma once

#include "load/read/vertex_sets.h"

namespace glshot {

// Works out the counts that were left out, and checks that `vertexShader` reads no vertex past the end of its data.
Geometry makeGeometry(SceneBuilder& builder, const Settings& settings, const VertexSet& vertexSet,
                      const ShaderSource* vertexShader, const Location& draw);

// One triangle that covers the surface.
Geometry fullScreenGeometry(SceneBuilder& builder, const Settings& settings);

// Whether a draw with no vertex data and no range gets a quad over the viewport: its vertex shader has an attribute
// with one of the usual names for a position.
bool takesQuad(const Settings& settings, const ShaderSource& vertexShader);
Geometry quadGeometry(SceneBuilder& builder, const Settings& settings, const ShaderSource& vertexShader);

}  // namespace glshot
