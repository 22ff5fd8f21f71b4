#pragma once

#include "glsl/syntax/tree.h"

namespace glshot::glsl {

// The value of a constant expression, as its context receives it. Nothing for one that is not constant, and for what
// only the driver works out: matrices, most built-in functions, gl_MaxDrawBuffers and its like, and large arrays.
std::optional<Values> evaluate(const Expression& expression);

// The same, for a scalar.
std::optional<double> evaluateScalar(const Expression& expression);

// What an operator, a constructor or a selection makes of the values of its operands. A matrix counts as a list of
// numbers.
std::optional<Values> applyOperator(const Expression& expression, const std::vector<Values>& operands);

}  // namespace glshot::glsl
