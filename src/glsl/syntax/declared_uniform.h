#pragma once

#include <optional>

#include "glsl/program.h"

namespace glshot {

// What a shader's text says of a uniform or a sampler, and the driver does not.
struct DeclaredUniform {
  Location where;                // nowhere if the user did not write it
  std::optional<size_t> length;  // of an array, where it is a plain number outside any #if
};

DeclaredUniform findDeclaredUniform(const ProgramSource& program, std::string_view name);

}  // namespace glshot
