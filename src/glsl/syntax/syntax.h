#pragma once

#include <string>
#include <vector>

#include "glsl/syntax/declarations.h"

namespace glshot::glsl {

// A shader's clean text, read once for all who scan or rewrite it.
struct Syntax {
  explicit Syntax(std::string cleanText) : text(std::move(cleanText)), code(text), globals(globalDeclarations(code)) {}

  const std::string text;
  const Code code;
  const std::vector<Declaration> globals;
};

}  // namespace glshot::glsl
