#include <algorithm>

#include "glsl/passes/rewrite.h"

// Steers macros around the places where Mesa's preprocessor differs from a browser's.
namespace glshot::glsl {
namespace {

// It joins "a-x" to an argument of "-b" as "a--b", a decrement.
void separateSign(Edits& edits, const Token* word) {
  const Token* sign = word->previous();
  if (sign->isAnyOf("+-") && sign->text.end() == word->text.begin()) edits.insertAfter(sign, " ");
}

// It does not count the line breaks within a call, which would shift the numbers of all later errors.
void joinCall(Edits& edits, const Token* open) {
  int depth = 0;
  for (const Token* token = open; token->isCode() && !token->isEnd(); ++token) {
    if (token->text.data()[-1] == '\n') edits.pullUp(token);
    depth += token->is('(') - token->is(')');
    if (depth == 0) break;
  }
}

// Where the macro's name is not a call, as in "sin(h)", it waits for a call that never ends, and misses directives.
bool leavesCallOpen(const Token* name) { return name[1].is(')') || name[1].text.data()[-1] == '\n'; }

}  // namespace

void avoidMacroFaults(Rewrite& rewrite) {
  bool needsSeparator = false;
  for (const auto& [name, definitions] : rewrite.code.macros()) {
    for (const Macro& macro : definitions) {
      for (const Token& part : macro.body) {
        if (part.isWord()) separateSign(rewrite.edits, &part);
      }
    }
    const bool hasParameters = std::ranges::any_of(definitions, &Macro::hasParameters);
    for (const Token* use : rewrite.code.uses(name)) {
      if (!use->isCode()) continue;
      separateSign(rewrite.edits, use);
      if (hasParameters && use[1].is('(')) {
        joinCall(rewrite.edits, use + 1);
      } else if (hasParameters && leavesCallOpen(use)) {
        rewrite.edits.insertAfter(use, " glshot_nothing");
        needsSeparator = true;
      }
    }
  }
  if (needsSeparator) rewrite.prelude += "#define glshot_nothing\n";
}

}  // namespace glshot::glsl
