#pragma once

#include "gpu/gl/call.h"
#include "scene/scene.h"

// GL's constants for the scene's vocabularies.
namespace glshot {

GLenum toGl(Primitive primitive);
GLenum toGl(CompareFunc func);
GLenum toGl(StencilOp op);
GLenum toGl(Filter filter);
GLenum toGl(Wrap wrap);
GLenum toGl(BlendEquation equation);
GLenum toGl(BlendFactor factor);
GLenum toGl(ScalarType type);
GLenum toGl(Stage stage);

// Of a format with one to four of red, green, blue and alpha.
GLenum internalFormatOf(PixelFormat format);

}  // namespace glshot
