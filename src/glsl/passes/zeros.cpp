#include "glsl/passes/zeros.h"

#include <algorithm>
#include <optional>

namespace glshot::glsl {
namespace {

// Several elements a turn, so that most such loops are unrolled and the rest spend little of the loop budget.
constexpr int kElementsPerTurn = 8;

bool isUnnamed(const Token* type) { return type->is("struct"); }

bool definesStruct(const Declaration& declaration) {
  if (!declaration.body || declaration.first->inParentheses) return false;
  return isUnnamed(declaration.type) ? declaration.qualifiers.empty() : declaration.type->previous()->is("struct");
}

// The '}' of the block around `token`.
const Token* endOfBlock(const Token* token) {
  for (; !token->isEnd() && !token->is('}'); token = token->next()) {
    if (token->is('{')) token = closingBracket(token);
  }
  return token;
}

}  // namespace

Zeros::Zeros(Rewrite& rewrite, std::span<const Declaration> locals) : rewrite_(rewrite) {
  for (const Declaration& global : rewrite.globals) {
    if (definesStruct(global)) addGlobal(global);
  }
  for (const Declaration& local : locals) {
    if (definesStruct(local)) addLocal(local);
  }
}

// The arms of an #if may each define the struct, and then all must have the function.
void Zeros::addGlobal(const Declaration& structure) {
  const Token* type = structure.type;
  const bool hasUnfitTwin = structs_.contains(type->text) && !isUnnamed(type) && kindOf(type) == TypeKind::Unknown;
  // Initialisers may be deferred into a function that comes before glshot_zero, and would then call it for the others.
  const auto initialisers = std::ranges::count_if(structure.declarators, &Declarator::equals);
  const bool isPartlyInitialised = initialisers > 0 && initialisers < std::ssize(structure.declarators);
  const bool isFit = !hasUnfitTwin && holdsOnlyValues(structure) && !isPartlyInitialised;
  structs_[type->text].push_back({type, isUnnamed(type) ? structure.end : &rewrite_.code.tokens().back(),
                                  isFit ? TypeKind::Struct : TypeKind::Unknown});
  if (!isFit) return;
  if (isUnnamed(type)) rewrite_.edits.insertAfter(type, " " + nameOf(type));
  rewrite_.edits.insertAfter(structure.end, fmt::format(" void glshot_zero(out {} glshot_value) {{{} }}", nameOf(type),
                                                        zeroMembers(structure, "glshot_value.")));
}

// Functions do not nest, so the struct's variables copy one that is zeroed here.
void Zeros::addLocal(const Declaration& structure) {
  const Token* type = structure.type;
  const bool mayHideAnother = type->arm != 0 && kindOf(type) != TypeKind::Unknown;
  const bool isFit = holdsOnlyValues(structure) && !mayHideAnother && !rewrite_.code.isMacro(type->text);
  structs_[type->text].push_back({type, isUnnamed(type) ? structure.end : endOfBlock(structure.end),
                                  isFit ? TypeKind::LocalStruct : TypeKind::Unknown});
  if (!isFit) return;
  if (isUnnamed(type)) rewrite_.edits.insertAfter(type, " " + nameOf(type));
  const std::string zero = "glshot_zero_" + nameOf(type);
  rewrite_.edits.insertAfter(structure.end,
                             fmt::format(" {} {};{}", nameOf(type), zero, zeroMembers(structure, zero + ".")));
}

bool Zeros::holdsOnlyValues(const Declaration& structure) const {
  return structure.first->arm == structure.end->arm &&
         std::ranges::all_of(structure.members,
                             [&](const Declaration& member) { return kindOf(member.type) != TypeKind::Unknown; });
}

// Repeats the struct's #if lines, so that it names the members that exist.
std::string Zeros::zeroMembers(const Declaration& structure, const std::string& owner) const {
  std::string text;
  auto member = structure.members.begin();
  for (const Token* token = structure.body; token != structure.end; ++token) {
    if (token->kind == TokenKind::Hash && isListed(token[1].text, "if ifdef ifndef elif else endif")) {
      text += fmt::format("\n{}\n", rewrite_.edits.spelling(token, endOfDirective(token)));
    }
    if (member == structure.members.end() || member->first != token) continue;
    for (const Declarator& declarator : member->declarators) {
      if (declarator.name->arm == member->type->arm) text += statements(member->type, declarator, owner);
    }
    ++member;
  }
  return text;
}

TypeKind Zeros::kindOfName(std::string_view name, const Token* place) const {
  if (isNumericType(name)) return TypeKind::Numeric;
  const auto scopes = structs_.find(name);
  if (scopes == structs_.end()) return TypeKind::Unknown;
  const auto visible = std::find_if(scopes->second.rbegin(), scopes->second.rend(), [&](const Scope& scope) {
    // A macro may name a global struct that is defined after it.
    const bool isEarlier =
        scope.first <= place || (place->place == Place::Macro && scope.first->place == Place::Global);
    return isEarlier && place < scope.end;
  });
  return visible == scopes->second.rend() ? TypeKind::Unknown : visible->kind;
}

TypeKind Zeros::kindOf(const Token* type) const {
  const Code& code = rewrite_.code;
  std::optional<TypeKind> agreed;
  const bool isDoubtful = code.mayExpandTo(*type, [&](const Token& part) {
    const TypeKind kind = kindOfName(part.text, type);
    if (kind == TypeKind::Unknown) return !code.isMacro(part.text);
    if (!agreed) agreed = kind;
    return kind != agreed || (kind == TypeKind::LocalStruct && &part != type);
  });
  return isDoubtful ? TypeKind::Unknown : agreed.value_or(TypeKind::Unknown);
}

std::string Zeros::nameOf(const Token* type) const {
  return isUnnamed(type) ? fmt::format("glshot_struct{}", type - rewrite_.code.tokens().data())
                         : rewrite_.edits.spelling(type);
}

std::string Zeros::statements(const Token* type, const Declarator& declarator, std::string_view owner) const {
  const auto hasNoSize = [](const Token* open) { return open->next()->is(']'); };
  if (std::ranges::any_of(declarator.dimensions, hasNoSize)) return {};
  if (isUnnamed(type) && kindOf(type) == TypeKind::Unknown) return {};
  return fill(type, std::string(owner) + rewrite_.edits.spelling(declarator.name), declarator.dimensions);
}

std::string Zeros::fill(const Token* type, const std::string& target, std::span<const Token* const> dimensions) const {
  if (dimensions.empty()) {
    const std::string name = nameOf(type);
    switch (kindOf(type)) {
      case TypeKind::Numeric: return fmt::format(" {} = {}(0);", target, name);
      case TypeKind::Struct: return fmt::format(" glshot_zero({});", target);
      case TypeKind::LocalStruct: return fmt::format(" {} = glshot_zero_{};", target, name);
      // Such as a macro's parameter. The driver's own zeroing of locals serves here.
      case TypeKind::Unknown: return fmt::format(" {{ {} glshot_unset; {} = glshot_unset; }}", name, target);
    }
  }
  const std::string size = rewrite_.edits.spelling(dimensions[0]->next(), closingBracket(dimensions[0]));
  const std::string counter = fmt::format("glshot_i{}", dimensions.size());
  const int step = dimensions.size() == 1 ? kElementsPerTurn : 1;
  std::string loop = fmt::format(" for (int {0} = 0; {0} < int({1}); {0} += {2}) {{", counter, size, step);
  for (int offset = 0; offset < step; ++offset) {
    const std::string element = fmt::format("{0}[{1} + {2} < int({3}) ? {1} + {2} : 0]", target, counter, offset, size);
    loop += fill(type, element, dimensions.subspan(1));
  }
  return loop + " }";
}

}  // namespace glshot::glsl
