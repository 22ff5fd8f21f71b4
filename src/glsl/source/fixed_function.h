#pragma once

#include "glsl/source/preprocessor.h"

namespace glshot::glsl {

// Old desktop shaders read gl_Vertex, gl_ModelViewProjectionMatrix and their like, which a program sets through calls
// of its own. This puts a scene's attributes and built-in uniforms in their place, and declares those.
void replaceFixedFunctionInputs(Preprocessed& shader, Stage stage, Words& words);

}  // namespace glshot::glsl
