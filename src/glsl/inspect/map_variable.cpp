// Keeps the value that a variable has after one line, in every pixel, for "glshot debug --var".
#include <algorithm>

#include "base/text.h"
#include "glsl/inspect/instrumenter.h"

namespace glshot::glsl {
namespace {

// A variable, or a part of one, as it can be written at some place.
struct Named {
  std::string text;
  const Type* type = nullptr;
};

// The tokens that can see the variable.
Span scopeOf(const Variable& variable, const Tree& tree) {
  if (variable.isParameter) {
    const auto owner = std::ranges::find_if(tree.functions, [&](const Function& function) {
      return std::ranges::count(function.variables, &variable) > 0;
    });
    return owner == tree.functions.end() ? Span{} : owner->span;
  }
  const Declaration& declaration = *variable.declaration;
  const uint32_t from = variable.initialiser != nullptr ? variable.initialiser->span.end : variable.token;
  if (declaration.place == Declaration::Place::Global) return {from, kNoToken};
  if (declaration.place != Declaration::Place::Local) return {};
  return {from, (declaration.statement->isLoop() ? declaration.statement : declaration.statement->parent)->span.end};
}

std::optional<Named> variableAt(const Tree& tree, std::string_view name, uint32_t token) {
  std::optional<Named> innermost;
  for (const Expression* use : tree.builtInUses) {
    if (use->text == name) innermost = {fmt::format("{}", Span::of(use->token)), use->type};
  }
  for (const Variable& variable : tree.variables) {
    if (variable.name != name || variable.isBuiltIn() || variable.isReplaced) continue;
    const Span scope = scopeOf(variable, tree);
    if (scope.first <= token && token < scope.end)
      innermost = {fmt::format("{}", Span::of(variable.token)), variable.type};
  }
  return innermost;
}

// `part` is a member, a swizzle or an index with its closing bracket.
std::optional<Named> partOf(const Named& whole, std::string_view part) {
  const Type& type = *whole.type;
  if (part.ends_with(']')) {
    const double index = typedNumber(part.substr(0, part.size() - 1)).value_or(-1);
    if (index < 0 || index >= type.indexCount() || type.isScalar() || !(type.isArray() || type.isNumeric()))
      return std::nullopt;
    return Named{fmt::format("{}[{}]", whole.text, static_cast<int>(index)),
                 type.isArray() ? type.element : numericType(type.scalar, type.isMatrix() ? type.rows : 1)};
  }
  if (const Variable* member = type.member(part))
    return Named{fmt::format("{}.{}", whole.text, Span::of(member->token)), member->type};
  const auto isComponent = [&](char letter) { return componentNamed(letter) < type.rows; };
  if (!type.isNumeric() || type.isMatrix() || type.isScalar() || part.empty() || part.size() > 4 ||
      !std::ranges::all_of(part, isComponent))
    return std::nullopt;
  std::string letters;
  for (const char letter : part) letters += "xyzw"[componentNamed(letter)];
  return Named{whole.text + "." + letters, numericType(type.scalar, static_cast<int>(part.size()))};
}

std::optional<Named> namedAt(const Tree& tree, std::string path, uint32_t token) {
  std::ranges::replace(path, '[', '.');
  const std::vector<std::string_view> parts = split(path, '.');
  std::optional<Named> named = variableAt(tree, parts.front(), token);
  for (const std::string_view part : std::span(parts).subspan(1)) named = named ? partOf(*named, part) : std::nullopt;
  return named;
}

class Mapper {
 public:
  Mapper(Instrumenter& instrumenter, const DebugFocus& focus)
      : instrumenter_(instrumenter), tree_(instrumenter.tree), edits_(instrumenter.edits), focus_(focus) {}

  void run() {
    for (const Function& function : tree_.functions) {
      if (function.body == nullptr || !instrumenter_.isInFocus(std::max(function.token, function.span.first))) continue;
      const uint32_t brace = function.body->span.first;
      if (const auto keep = keeping(brace)) edits_.insertAfter(Span::of(brace), *keep + ";");
    }
    for (const Statement& statement : tree_.statements) {
      if (statement.kind != Statement::Kind::Block && isOn(statement)) keepAfter(statement);
    }
    const Type* type = instrumenter_.plan.mapped;
    if (type == nullptr) return;
    instrumenter_.sending += fmt::format(
        "highp int at = glshot_firstPixelWord + (glshot_where.y * {0}.z + glshot_where.x) * {1};\n"
        "glshot_words[at] = uint({2}.z + 1) * 2u + uint(glshot_isMapped);\n",
        kViewUniform, 1 + type->components(), kDrawUniform);
    for (int index = 0; index < type->components(); ++index) {
      instrumenter_.sending += fmt::format("glshot_words[at + {}] = {};\n", index + 1,
                                           wordOfNumber(type->scalar, componentOf("glshot_mapped", *type, index)));
    }
  }

 private:
  // By any line of a simple statement, and by the first of one that has a body.
  [[nodiscard]] bool isOn(const Statement& statement) const {
    const uint32_t end = statement.body != nullptr ? statement.span.first + 1 : statement.span.end;
    for (uint32_t token = statement.span.first; token < end; ++token) {
      const bool isNewLine = token == statement.span.first || tree_.token(token).line != tree_.token(token - 1).line;
      if (isNewLine && instrumenter_.isInFocus(token)) return true;
    }
    return false;
  }

  // An expression that keeps the variable's value, where `token` can see it.
  std::optional<std::string> keeping(uint32_t token) {
    const std::optional<Named> named = namedAt(tree_, focus_.variable, token);
    if (!named) return std::nullopt;
    const Type*& mapped = instrumenter_.plan.mapped;
    if (!named->type->isNumeric() || named->type->isMatrix()) {
      tree_.source.lines.fail(tree_.token(token).line,
                              fmt::format("a picture can show a number or a vector, and {} is a {}; name a part of it",
                                          focus_.variable, named->type->describe()));
    }
    if (mapped != nullptr && mapped != named->type) return std::nullopt;
    mapped = named->type;
    instrumenter_.define(
        fmt::format("bool glshot_isMapped = false;\n{} glshot_mapped;", instrumenter_.qualified(*mapped)));
    return fmt::format("(glshot_mapped = {}, glshot_isMapped = true)", named->text);
  }

  void keepAfter(const Statement& statement) {
    using enum Statement::Kind;
    if (statement.body != nullptr) {
      const auto keep = keeping(statement.body->span.first);
      if (keep && statement.isLoop()) edits_.wrap(statement.body->span, fmt::format("{{ {};", *keep), "}");
      if (keep && !statement.isLoop()) instrumenter_.afterwards(*statement.expression, *keep);
      return;
    }
    const auto keep = statement.parent->start != &statement ? keeping(statement.span.last()) : std::nullopt;
    if (!keep) return;
    if (statement.kind == Discard) {
      instrumenter_.beforeDiscard[&statement] += *keep + ";";
    } else if (statement.kind == Return || statement.kind == Break || statement.kind == Continue) {
      edits_.wrap(statement.span, fmt::format("{{ {};", *keep), "}");
    } else {
      const bool needsBraces = statement.parent->kind != Block;
      edits_.wrap(statement.span, needsBraces ? "{" : "", *keep + (needsBraces ? "; }" : ";"));
    }
  }

  Instrumenter& instrumenter_;
  const Tree& tree_;
  Edits& edits_;
  const DebugFocus& focus_;
};

}  // namespace

void mapVariable(Instrumenter& instrumenter, const DebugFocus& focus) { Mapper(instrumenter, focus).run(); }

}  // namespace glshot::glsl
