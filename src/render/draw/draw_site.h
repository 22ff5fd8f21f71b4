#pragma once

#include <optional>

#include "gpu/gl/reflection.h"
#include "render/surfaces/workspace.h"

namespace glshot {

// A draw, and what its built-in values come from.
struct DrawSite {
  Workspace& workspace;
  const Pass& pass;
  const Draw& draw;

  [[nodiscard]] Rect viewport() const;
};

// The declaration of a name, with its uses in all the draw's stages. `block` is the uniform block that it is a member
// of, if any. Nothing where a stage that could not be analysed declares it.
std::optional<DeclaredName> declarationOf(const Draw& draw, DeclaredNames ShaderFacts::*kind, std::string_view name,
                                          std::string_view block = {});

// For what a shader needs and the draw does not give. It leads to the declaration, and then to the draw.
Error errorAtDeclaration(const Draw& draw, const std::optional<DeclaredName>& declared, std::string message);

}  // namespace glshot
