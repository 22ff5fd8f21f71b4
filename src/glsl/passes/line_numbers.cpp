#include "glsl/passes/rewrite.h"

// The driver's __LINE__ would count the lines of the rewritten text.
namespace glshot::glsl {
namespace {

int lineOf(const Rewrite& rewrite, const Token& token) {
  return rewrite.source->map.originOf(token.text, rewrite.code.text()).lineIndex + 1;
}

// A directive may not stand among a macro's arguments.
const Token* outsideParentheses(const Token* token) {
  if (!token->inParentheses) return token;
  while (token->inParentheses) token = token->previous();
  return token->previous()->isWord() ? token->previous() : token;
}

}  // namespace

void numberLines(Rewrite& rewrite) {
  const Code& code = rewrite.code;
  bool isInMacro = false;
  for (const Token* use : code.uses("__LINE__")) {
    isInMacro |= use->place == Place::Macro;
    rewrite.edits.replace(use, use->place == Place::Macro ? "glshot_line" : std::to_string(lineOf(rewrite, *use)));
  }
  if (!isInMacro) return;
  rewrite.prelude += "#define glshot_line 0\n";
  for (const Token& token : code.tokens()) {
    if (!token.isCode() || !code.isMacro(token.text) || !code.mayMean(token, "__LINE__")) continue;
    const Token* place = outsideParentheses(&token);
    if (place->isEnd()) continue;
    rewrite.edits.insertBefore(place,
                               fmt::format("\n#undef glshot_line\n#define glshot_line {}\n", lineOf(rewrite, token)));
  }
}

}  // namespace glshot::glsl
