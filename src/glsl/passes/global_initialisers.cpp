#include <algorithm>

#include "glsl/passes/rewrite.h"

// WebGL 1 lets a global be initialised from a uniform or another global, and Mesa does not. So "float a = b;" becomes
// "float a; void glshot_initialise7() { a = b; }", which runs before main. It stays in its place, where its names have
// their meaning.
namespace glshot::glsl {
namespace {

bool needsDeferring(const Variable* variable) {
  const Expression* value = variable->initialiser;
  return value != nullptr && !value->isConstant && value->kind != Expression::Kind::List;
}

void defer(Rewrite& rewrite, const Declaration& global) {
  std::string assignments;
  for (const Variable* variable : global.variables) {
    // An array may have had its length from its initialiser alone.
    const Span brackets{variable->token + 1, variable->declarator.end};
    if (!brackets.isEmpty()) rewrite.edits.erase(brackets);
    if (!needsDeferring(variable)) {
      rewrite.edits.insertBefore(Span::of(variable->declarator.end), bracketsOf(*variable->type));
      continue;
    }
    const Span value = variable->initialiser->span;
    rewrite.edits.replace({variable->declarator.end, value.end}, bracketsOf(*variable->type));
    assignments += fmt::format("{} = {}; ", Span::of(variable->token), value);
  }
  if (!global.brackets.isEmpty()) rewrite.edits.erase(global.brackets);
  rewrite.edits.insertAfter(global.span,
                            fmt::format("void glshot_initialise{}() {{ {}}}", global.span.first, assignments));
  rewrite.start += fmt::format("glshot_initialise{}();\n", global.span.first);
}

}  // namespace

void deferGlobalInitialisers(Rewrite& rewrite) {
  for (const Declaration* global : rewrite.tree.globals) {
    if (global->storage != Storage::Plain || global->isConst) continue;
    if (std::ranges::any_of(global->variables, needsDeferring)) defer(rewrite, *global);
  }
}

}  // namespace glshot::glsl
