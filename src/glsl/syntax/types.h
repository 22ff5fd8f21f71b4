#pragma once

#include <string_view>

namespace glshot::glsl {

// A scalar, vector or matrix.
bool isNumericType(std::string_view word);

bool isParameterQualifier(std::string_view word);

// A sampler or an image.
bool isOpaqueType(std::string_view word);

}  // namespace glshot::glsl
