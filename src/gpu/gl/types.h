#pragma once

#include <string>

#include "gpu/gl/call.h"

namespace glshot::gl {

enum class Scalar { Float, Int, UInt, Bool };

// The shape of a GLSL type that reflection reports.
struct Type {
  enum class Kind { Numbers, Sampler, Unsupported };
  Kind kind = Kind::Unsupported;
  Scalar scalar = Scalar::Float;  // of a sampler: what it returns
  int rows = 1;
  int columns = 1;
  GLenum textureTarget = 0;
  bool shadow = false;

  static Type of(GLenum type);
  [[nodiscard]] int components() const { return rows * columns; }
  [[nodiscard]] std::string name() const;
};

// Sets `count` elements of the current program's uniform from tightly packed 32-bit values.
void setUniform(GLint location, const Type& type, int count, const void* values);

}  // namespace glshot::gl
