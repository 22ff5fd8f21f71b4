#include "render/resources/gl_enums.h"

namespace glshot {
namespace {

// `constants` are in the order of the enumeration.
template <typename Enum>
GLenum pick(Enum value, std::initializer_list<GLenum> constants) {
  return constants.begin()[static_cast<size_t>(value)];
}

}  // namespace

GLenum toGl(Primitive primitive) {
  return pick(primitive, {GL_POINTS, GL_LINES, GL_LINE_STRIP, GL_LINE_LOOP, GL_LINES_ADJACENCY, GL_LINE_STRIP_ADJACENCY,
                          GL_TRIANGLES, GL_TRIANGLE_STRIP, GL_TRIANGLE_FAN, GL_TRIANGLES_ADJACENCY,
                          GL_TRIANGLE_STRIP_ADJACENCY, GL_PATCHES});
}

GLenum toGl(CompareFunc func) {
  return pick(func, {GL_NEVER, GL_LESS, GL_EQUAL, GL_LEQUAL, GL_GREATER, GL_NOTEQUAL, GL_GEQUAL, GL_ALWAYS});
}

GLenum toGl(StencilOp op) {
  return pick(op, {GL_KEEP, GL_ZERO, GL_REPLACE, GL_INCR, GL_INCR_WRAP, GL_DECR, GL_DECR_WRAP, GL_INVERT});
}

GLenum toGl(Filter filter) {
  return pick(filter, {GL_NEAREST, GL_LINEAR, GL_NEAREST_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_NEAREST,
                       GL_NEAREST_MIPMAP_LINEAR, GL_LINEAR_MIPMAP_LINEAR});
}

GLenum toGl(Wrap wrap) { return pick(wrap, {GL_CLAMP_TO_EDGE, GL_REPEAT, GL_MIRRORED_REPEAT}); }

GLenum toGl(BlendEquation equation) {
  return pick(equation, {GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT, GL_MIN, GL_MAX});
}

GLenum toGl(BlendFactor factor) {
  return pick(factor,
              {GL_ZERO, GL_ONE, GL_SRC_COLOR, GL_ONE_MINUS_SRC_COLOR, GL_DST_COLOR, GL_ONE_MINUS_DST_COLOR,
               GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_DST_ALPHA, GL_ONE_MINUS_DST_ALPHA, GL_CONSTANT_COLOR,
               GL_ONE_MINUS_CONSTANT_COLOR, GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA, GL_SRC_ALPHA_SATURATE});
}

GLenum toGl(ScalarType type) {
  return pick(
      type, {GL_FLOAT, GL_HALF_FLOAT, GL_BYTE, GL_UNSIGNED_BYTE, GL_SHORT, GL_UNSIGNED_SHORT, GL_INT, GL_UNSIGNED_INT});
}

GLenum toGl(Stage stage) {
  return pick(stage, {GL_VERTEX_SHADER, GL_TESS_CONTROL_SHADER, GL_TESS_EVALUATION_SHADER, GL_GEOMETRY_SHADER,
                      GL_FRAGMENT_SHADER, GL_COMPUTE_SHADER});
}

GLenum internalFormatOf(PixelFormat format) {
  const Channels channels = format.channels;
  switch (format.storage) {
    case Storage::Unorm8: return pick(channels, {GL_R8, GL_RG8, GL_RGB8, GL_RGBA8});
    case Storage::Half: return pick(channels, {GL_R16F, GL_RG16F, GL_RGB16F, GL_RGBA16F});
    case Storage::Float: return pick(channels, {GL_R32F, GL_RG32F, GL_RGB32F, GL_RGBA32F});
    case Storage::Int8: return pick(channels, {GL_R8I, GL_RG8I, GL_RGB8I, GL_RGBA8I});
    case Storage::UInt8: return pick(channels, {GL_R8UI, GL_RG8UI, GL_RGB8UI, GL_RGBA8UI});
    case Storage::Int16: return pick(channels, {GL_R16I, GL_RG16I, GL_RGB16I, GL_RGBA16I});
    case Storage::UInt16: return pick(channels, {GL_R16UI, GL_RG16UI, GL_RGB16UI, GL_RGBA16UI});
    case Storage::Int32: return pick(channels, {GL_R32I, GL_RG32I, GL_RGB32I, GL_RGBA32I});
    case Storage::UInt32: return pick(channels, {GL_R32UI, GL_RG32UI, GL_RGB32UI, GL_RGBA32UI});
    case Storage::Bits565: return GL_RGB565;
    case Storage::Bits4444: return GL_RGBA4;
    case Storage::Bits5551: return GL_RGB5_A1;
  }
  return GL_NONE;
}

}  // namespace glshot
