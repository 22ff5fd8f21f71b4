#pragma once

#include <span>

#include "glsl/syntax/types.h"

// A value of any GLSL type is a flat list of numbers: components, columns, elements and members, each in its order.
namespace glshot::glsl {

// One of those numbers.
struct ValuePart {
  std::string path;  // from the whole value: ".color[1]"
  Scalar scalar = Scalar::Float;
};

// Whether it consists of nothing but a known count of numbers.
bool isPlainData(const Type& type);
std::vector<ValuePart> partsOf(const Type& type);

// "vec3(0.0, 1.0, 1.0)".
std::string glslText(const Type& type, std::span<const double> numbers);
// A vector or a matrix is a flat list, an array a list, and a struct an object. NaN and infinities are strings.
std::string jsonText(const Type& type, std::span<const double> numbers);

}  // namespace glshot::glsl
