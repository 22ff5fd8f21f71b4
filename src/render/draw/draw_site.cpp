#include "render/draw/draw_site.h"

#include <algorithm>

namespace glshot {

Rect DrawSite::viewport() const {
  const Size size = workspace.sizeOf(pass);
  return draw.state.viewport.value_or(Rect{0, 0, size.width, size.height});
}

std::optional<DeclaredName> declarationOf(const Draw& draw, DeclaredNames ShaderFacts::*kind, std::string_view name,
                                          std::string_view block) {
  const std::string_view root = name.substr(0, name.find_first_of(".["));
  std::optional<DeclaredName> found;
  for (const SharedShader& shader : draw.program->stages) {
    for (const DeclaredName& declared : shader->facts.*kind) {
      if (declared.name != root || declared.block != block.substr(0, block.find('['))) continue;
      const int usedLength = std::max(found ? found->usedLength : 0, declared.usedLength);
      if (!found || !found->isUsed()) found = declared;
      found->usedLength = usedLength;
    }
  }
  return found;
}

Error errorAtDeclaration(const Draw& draw, const std::optional<DeclaredName>& declared, std::string message) {
  const bool isUsers = declared && declared->where.file;
  Diagnostic error{Status::BadInput, (isUsers ? declared->where : draw.where).place(), std::move(message)};
  // A bare shader has no line that is the draw's.
  if (isUsers && draw.where.offset != std::string_view::npos)
    error.notes.push_back("in the draw at " + draw.where.describe());
  return Error({error});
}

}  // namespace glshot
