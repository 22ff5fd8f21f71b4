#pragma once

#include "glsl/syntax/tree.h"

namespace glshot::glsl {

// Makes a tree's expressions, and gives each its type. It refuses only what has no type: the driver enforces the
// language's other rules. Such an expression gets the unknown type, as does all that depends on it.
class Typer {
 public:
  using Operands = std::span<Expression* const>;

  explicit Typer(Tree& tree) : tree_(tree) {}

  // In each of these, `token` is the operator, literal or name.
  Expression* literal(uint32_t token);
  Expression* name(uint32_t token, Variable* variable);
  Expression* unary(uint32_t token, Expression* operand);
  Expression* binary(uint32_t token, Expression* left, Expression* right);
  Expression* assignment(uint32_t token, Expression* target, Expression* value);
  Expression* sequence(uint32_t token, Expression* first, Expression* second);
  Expression* choice(uint32_t token, Expression* condition, Expression* ifTrue, Expression* ifFalse);
  Expression* selection(uint32_t token, Expression* whole);

  // And in these, `span` is all of it.
  Expression* index(Span span, Expression* whole, Expression* position);
  Expression* length(Span span, Expression* whole);
  // `own` are the shader's functions of that name.
  Expression* call(Span span, std::span<const Function* const> own, Operands arguments);
  // Also a list in braces. An array with no length takes that of its arguments.
  Expression* construction(Span span, const Type* type, Operands arguments);

  // For a context that needs `type`.
  void convert(Expression* expression, const Type* type);
  // The type of the part that a constructor's or a list's argument makes.
  [[nodiscard]] static const Type* typeOfPart(const Type& whole, size_t index);

  // Records the tree's failure, unless it has one.
  void fail(uint32_t token, std::string_view message);

  const Statement* statement = nullptr;  // the one that is being read

 private:
  Expression* add(Expression::Kind kind, uint32_t token, Span span, Operands operands);
  Expression* add(Expression::Kind kind, uint32_t token, std::initializer_list<Expression*> operands);
  Expression* typed(Expression* expression, const Type* type);

  // Nothing where there is no such implicit conversion. The lower is the better for choosing an overload.
  [[nodiscard]] std::optional<int> costOfConverting(const Type& from, const Type& to) const;
  [[nodiscard]] std::optional<int> costOfCalling(const Function& function, Operands arguments) const;
  const Function* resolve(std::string_view name, std::span<const Function* const> own, Operands arguments);
  bool tryConverting(Expression* expression, const Type* type);
  // Converts one so that both have the same scalar.
  bool unify(Expression* left, Expression* right);
  const Type* resultOf(std::string_view symbol, Expression* left, Expression* right);

  Tree& tree_;
};

// Refuses more operations or "else if"s in a row than a pass may recurse through.
void requireShortChain(int length, const Tree& tree, uint32_t token);

}  // namespace glshot::glsl
