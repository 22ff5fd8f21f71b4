#include "glsl/syntax/declared_uniform.h"

#include <cstdlib>

#include "glsl/syntax/syntax.h"

namespace glshot {
namespace {

Location placeOf(const glsl::Token& word, const ShaderSource& shader) {
  const LineOrigin origin = shader.map.originOf(word.text, shader.syntax->text);
  return origin.inclusion < 0 || shader.isStock ? Location{} : shader.map.locate(origin, word.text);
}

std::optional<size_t> lengthOf(const glsl::Declarator& declarator) {
  if (declarator.dimensions.size() != 1 || declarator.name->arm != 0) return std::nullopt;
  const glsl::Token* size = declarator.dimensions.front()->next();
  if (size->kind != glsl::TokenKind::Number || !size->next()->is(']')) return std::nullopt;
  return std::strtoul(size->text.data(), nullptr, 0);
}

}  // namespace

DeclaredUniform findDeclaredUniform(const ProgramSource& program, std::string_view name) {
  for (const SharedShader& shader : {program.vertex, program.fragment, program.compute}) {
    if (!shader) continue;
    for (const glsl::Declaration& declaration : shader->syntax->globals) {
      if (!declaration.mayBe(shader->syntax->code, "uniform")) continue;
      for (const glsl::Declarator& declarator : declaration.declarators) {
        if (declarator.name->is(name)) return {placeOf(*declarator.name, *shader), lengthOf(declarator)};
      }
    }
  }
  return {};
}

}  // namespace glshot
