#pragma once

#include "glsl/source/source.h"

namespace glshot::glsl {

// Fills in what the text declares, and freezes the shader.
SharedShader withInterface(ShaderSource source);

}  // namespace glshot::glsl
