#pragma once

#include <vector>

#include "gpu/gl/reflection.h"
#include "render/resources/workspace.h"

// From a value as the scene wrote it to the numbers of the type that a shader declares.
namespace glshot {

// A draw, and what its built-in values come from.
struct DrawSite {
  Workspace& workspace;
  const Pass& pass;
  const Draw& draw;

  [[nodiscard]] Rect viewport() const;
};

// What the draw's stages say of one name, together. `block` is the uniform block that it is a member of, if any.
// Nothing where a stage that could not be analysed declares it.
std::optional<DeclaredName> declarationOf(const Draw& draw, DeclaredNames ShaderFacts::*kind, std::string_view name,
                                          std::string_view block = {});

// For what a shader needs and the draw does not give. It leads to the declaration, and then to the draw.
Error errorAtDeclaration(const Draw& draw, const std::optional<DeclaredName>& declared, std::string message);

bool changesWithTime(const Value& value, const Draw& draw);

// The 32-bit words of all of a uniform's active elements, tightly packed. Bad input if `value` does not fit it.
void evaluateUniform(const Value& value, const gl::Variable& uniform, std::string_view block, const DrawSite& site,
                     const Moment& moment, std::vector<uint32_t>& words);

// Four words for each column of a constant attribute, with what is missing taken from (0, 0, 0, 1).
std::vector<uint32_t> evaluateAttribute(const Value& value, const gl::Variable& attribute, const DrawSite& site,
                                        const Moment& moment);

}  // namespace glshot
