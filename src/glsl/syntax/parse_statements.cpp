#include "glsl/syntax/parser.h"

namespace glshot::glsl {

Statement& Parser::startStatement(const Statement* parent) {
  Statement& statement = tree_.statements.emplace_back();
  statement.span.first = at_;
  statement.parent = parent;
  statement.function = function_;
  typer_.statement = &statement;
  return statement;
}

Statement& Parser::readStatement(const Statement* parent) {
  const Nesting nesting(*this);
  Statement& statement = startStatement(parent);
  if (peek().is("{")) {
    const Scope scope(*this);
    readBlockOf(statement);
  } else if (keywordHere() == Keyword::Statement) {
    readKeywordStatement(statement);
  } else if (startsDeclaration()) {
    statement.declaration = readDeclaration(Declaration::Place::Local);
    if (statement.declaration != nullptr) statement.kind = Statement::Kind::Declaration;
  } else if (!accept(";")) {
    statement.kind = Statement::Kind::Expression;
    statement.expression = readExpression();
    expect(";");
  }
  statement.span.end = at_;
  typer_.statement = parent;
  return statement;
}

const Statement* Parser::readScopedStatement(const Statement* parent) {
  const Scope scope(*this);
  return &readStatement(parent);
}

void Parser::readBlockOf(Statement& block) {
  block.kind = Statement::Kind::Block;
  expect("{");
  while (!accept("}")) block.children.push_back(&readStatement(&block));
}

void Parser::readKeywordStatement(Statement& statement) {
  using Kind = Statement::Kind;
  const Token& keyword = tree_.token(at_++);
  if (keyword.is("if")) return readIf(statement);
  if (keyword.is("for")) return readFor(statement);
  if (keyword.is("return")) return readReturn(statement);
  if (keyword.is("while")) {
    statement.kind = Kind::While;
    const Scope scope(*this);
    expect("(");
    readCondition(statement);
    expect(")");
    statement.body = &readStatement(&statement);
  } else if (keyword.is("do")) {
    statement.kind = Kind::Do;
    statement.body = readScopedStatement(&statement);
    expect("while");
    statement.expression = readParenthesised();
    expect(";");
  } else if (keyword.is("switch")) {
    statement.kind = Kind::Switch;
    statement.expression = readParenthesised();
    statement.body = &readStatement(&statement);
  } else if (keyword.is("case") || keyword.is("default")) {
    statement.kind = Kind::Case;
    if (keyword.is("case")) statement.expression = readExpression();
    expect(":");
  } else {
    statement.kind = keyword.is("break") ? Kind::Break : keyword.is("continue") ? Kind::Continue : Kind::Discard;
    expect(";");
  }
}

// A loop, since generated shaders chain thousands of "else if".
void Parser::readIf(Statement& first) {
  std::vector<Statement*> chain{&first};
  while (true) {
    Statement& choice = *chain.back();
    choice.kind = Statement::Kind::If;
    choice.expression = readParenthesised();
    choice.body = readScopedStatement(&choice);
    if (!accept("else")) break;
    if (!peek().is("if")) {
      choice.otherwise = readScopedStatement(&choice);
      break;
    }
    choice.otherwise = chain.emplace_back(&startStatement(&choice));
    requireShortChain(static_cast<int>(chain.size()), tree_, at_++);
  }
  for (Statement* choice : chain) choice->span.end = at_;
}

void Parser::readFor(Statement& loop) {
  loop.kind = Statement::Kind::For;
  const Scope scope(*this);
  expect("(");
  if (peek().is("{") || keywordHere() == Keyword::Statement) unexpected();
  loop.start = &readStatement(&loop);
  if (!peek().is(";")) readCondition(loop);
  expect(";");
  if (!peek().is(")")) loop.step = readExpression();
  expect(")");
  loop.body = &readStatement(&loop);
}

void Parser::readCondition(Statement& loop) {
  if (!startsDeclaration()) {
    loop.expression = readExpression();
    return;
  }
  Declaration& declaration = startDeclaration(Declaration::Place::Local);
  readType(declaration);
  readVariable(declaration);
  declaration.span.end = at_;
  loop.declaration = &declaration;
  loop.expression = declaration.variables.front()->initialiser;
  if (loop.expression == nullptr) unexpected();
}

void Parser::readReturn(Statement& statement) {
  statement.kind = Statement::Kind::Return;
  if (accept(";")) return;
  Expression* value = readExpression();
  typer_.convert(value, function_->result);
  statement.expression = value;
  expect(";");
}

}  // namespace glshot::glsl
