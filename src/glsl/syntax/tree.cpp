#include "glsl/syntax/tree.h"

namespace glshot::glsl {

const Variable* Expression::root() const {
  const Expression* whole = this;
  while (whole->selectsPart()) whole = whole->operands[0];
  return whole->kind == Kind::Name ? whole->variable : nullptr;
}

std::optional<uint32_t> Tree::find(Span span, std::string_view word) const {
  for (uint32_t index = span.first; index < span.end; ++index) {
    if (token(index).is(word)) return index;
  }
  return std::nullopt;
}

const Type* Tree::arrayOf(const Type* element, int length, Span size) {
  Type& array = types.emplace_back(Type{{Symbol::Role::Type}, Type::Kind::Array});
  std::tie(array.element, array.length, array.size) = std::tie(element, length, size);
  array.nesting = element->nesting + 1;
  return &array;
}

}  // namespace glshot::glsl
