#include "glsl/syntax/parser.h"

namespace glshot::glsl {

Expression* Parser::readExpression() {
  Expression* result = readAssignment();
  while (peek().is(",")) {
    const uint32_t comma = at_++;
    result = typer_.sequence(comma, result, readAssignment());
  }
  return result;
}

Expression* Parser::readAssignment() {
  const Nesting nesting(*this);
  Expression* left = readBinary(1);
  const uint32_t symbol = at_;
  if (accept("?")) {
    Expression* ifTrue = readExpression();
    expect(":");
    return typer_.choice(symbol, left, ifTrue, readAssignment());
  }
  // The comparisons that end in '=' have been taken as binary operators.
  if (peek().kind != TokenKind::Symbol || !peek().text().ends_with('=')) return left;
  ++at_;
  return typer_.assignment(symbol, left, readAssignment());
}

Expression* Parser::readBinary(int lowestPrecedence) {
  Expression* left = readUnary();
  for (int precedence = 0; (precedence = meaningOf(peek()).precedence) >= lowestPrecedence;) {
    const Nesting nesting(*this);
    const uint32_t symbol = at_++;
    left = typer_.binary(symbol, left, readBinary(precedence + 1));
  }
  return left;
}

Expression* Parser::readUnary() {
  const Token& first = peek();
  const bool isOperator = first.kind == TokenKind::Symbol && !first.is("(") && isListed(first.text(), "- + ! ~ ++ --");
  if (!isOperator) return readPostfix(readPrimary());
  const Nesting nesting(*this);
  const uint32_t symbol = at_++;
  return typer_.unary(symbol, readUnary());
}

Expression* Parser::readPostfix(Expression* whole) {
  const uint32_t first = whole->span.first;
  while (true) {
    if (accept(".")) {
      const uint32_t name = expectName();
      if (tree_.token(name).is("length") && accept("(")) {
        expect(")");
        whole = typer_.length(since(first), whole);
      } else {
        whole = typer_.selection(name, whole);
      }
    } else if (accept("[")) {
      Expression* position = readExpression();
      expect("]");
      whole = typer_.index(since(first), whole, position);
    } else if (accept("++") || accept("--")) {
      whole = typer_.unary(at_ - 1, whole);
    } else {
      return whole;
    }
  }
}

Expression* Parser::readPrimary() {
  const uint32_t first = at_;
  if (peek().kind == TokenKind::Number || peek().is("true") || peek().is("false")) return typer_.literal(at_++);
  if (peek().is("(")) {
    Expression* inner = readParenthesised();
    inner->span = since(first);
    return inner;
  }
  if (const Type* type = typeHere(); type != nullptr && (peek(1).is("(") || peek(1).is("["))) {
    lookUp(at_++);
    type = readBrackets(type);
    const std::vector<Expression*> arguments = readArguments();
    return typer_.construction(since(first), type, arguments);
  }
  if (peek().isName() && peek(1).is("(")) return readCall();
  Symbol* symbol = lookUp(expectName());
  const bool isVariable = symbol != nullptr && symbol->role == Symbol::Role::Variable;
  return typer_.name(first, isVariable ? static_cast<Variable*>(symbol) : nullptr);
}

Expression* Parser::readCall() {
  const uint32_t name = at_++;
  const std::vector<Expression*> arguments = readArguments();
  const Meaning& meaning = meaningOf(tree_.token(name));
  const Symbol* named = meaning.symbol;
  if (named != nullptr && named->role == Symbol::Role::Variable) {
    const auto subroutine = subroutineTypes_.find(static_cast<const Variable*>(named)->type);
    if (subroutine != subroutineTypes_.end()) {
      lookUp(name);
      return typer_.call(since(name), {&subroutine->second, 1}, arguments);
    }
    // Renaming the variable would hide this mistake from the driver.
    if (!tree_.dialect.mayBeWebGl1) typer_.fail(name, fmt::format("the variable \"{}\" is called", named->name));
  }
  Expression* call = typer_.call(since(name), meaning.overloads, arguments);
  const Function* callee = call->function;
  if (callee == nullptr) {
    lookUp(name);  // so that it is renamed with the overloads, which the driver then lists
  } else if (!callee->isBuiltIn()) {
    tree_.references.push_back({name, callee});
    if (function_ != nullptr) function_->calls.push_back(call);
    if (function_ == nullptr) tree_.calledOutsideFunctions.push_back(callee);
  }
  return call;
}

std::vector<Expression*> Parser::readArguments() {
  expect("(");
  std::vector<Expression*> arguments;
  if (peek(1).is(")")) accept("void");
  if (accept(")")) return arguments;
  arguments.reserve(4);
  do {
    arguments.push_back(readAssignment());
  } while (accept(","));
  expect(")");
  return arguments;
}

Expression* Parser::readParenthesised() {
  expect("(");
  Expression* inner = readExpression();
  expect(")");
  return inner;
}

}  // namespace glshot::glsl
