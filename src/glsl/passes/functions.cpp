#include <algorithm>

#include "glsl/passes/rewrite.h"

// Supplies what browsers let a function's definition leave out.
namespace glshot::glsl {
namespace {

void nameUnnamedParameters(Rewrite& rewrite, const Function& function) {
  int words = 0;  // of the present parameter, qualifiers aside
  for (const Token* token = function.name->next()->next(); token < function.open; token = token->next()) {
    if (token->isEnd() || token->is("void") || token->is('(')) return;
    if (token->is('[')) {
      token = closingBracket(token);
    } else if (token->isAnyOf(",)")) {
      if (words == 1) rewrite.edits.insertBefore(token, fmt::format(" glshot_unnamed{}", token - function.name));
      words = 0;
    } else if (rewrite.code.isMacro(token->text)) {
      words += 2;  // it may hold the name
    } else if (!isParameterQualifier(token->text)) {
      ++words;
    }
  }
}

bool endsWithReturn(const Function& function) {
  const Token* first = function.close->previous();
  while (!first->previous()->isEnd() && !first->previous()->isAnyOf(";{}")) first = first->previous();
  return first->is("return") && first->arm == function.close->arm;
}

// Mesa gives a function that runs off its end the value of one of its other returns. One with none is an error.
void returnZeroAtEnd(Rewrite& rewrite, const Function& function) {
  const Token* type = function.name->previous();
  if (!isNumericType(type->text) || !function.close->previous()->isAnyOf(";}") || endsWithReturn(function)) return;
  if (std::none_of(function.open, function.close, [](const Token& token) { return token.is("return"); })) return;
  rewrite.edits.insertBefore(function.close, fmt::format(" return {}(0); ", rewrite.edits.spelling(type)));
}

}  // namespace

void completeFunctions(Rewrite& rewrite) {
  for (const Function& function : functionDefinitions(rewrite.code)) {
    nameUnnamedParameters(rewrite, function);
    returnZeroAtEnd(rewrite, function);
  }
}

}  // namespace glshot::glsl
