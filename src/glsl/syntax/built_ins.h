#pragma once

#include "glsl/syntax/tree.h"

// The functions and variables of every version, stage and common extension, all at once. A shader's own declarations
// come before them, and the driver refuses one that the shader's version lacks.
namespace glshot::glsl {

// Empty for any other name, and for the functions that take a sampler, an image or an atomic counter.
std::span<const Function> builtInOverloads(std::string_view name);

// The result of one of those, which follows from its name and its first argument. Null where there is no such function.
const Type* resultOfOpaqueCall(std::string_view name, const Type& opaque);

bool namesBuiltInFunction(std::string_view name);

// Adds it to `tree`. Null where there is none of that name.
Variable* addBuiltInVariable(std::string_view name, Tree& tree);

}  // namespace glshot::glsl
