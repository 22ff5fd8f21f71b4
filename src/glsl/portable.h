#pragma once

#include "glsl/shader.h"

namespace glshot {

// Throws what WebGL or a strict ES driver refuses in a shader, and a lenient driver may not. The rest is left to the
// driver, which must be given the shader as it was written.
void requirePortable(const ShaderSource& shader);

}  // namespace glshot
