#include "glsl/passes/rewrite.h"

// llvmpipe gives all the loops of an invocation 65,535 turns between them, and after that runs each loop once, with no
// error. So a loop of two turns after the user's main shows whether the budget was spent.
namespace glshot::glsl {
namespace {

constexpr std::string_view kProbe =
#include "embedded/loop_probe.glsl.inc"
    ;

constexpr int kTurnsAfterDiscard = 256;

// The ';' or ')' that ends the clause of a loop's heading in which `token` lies.
const Token* endOfClause(const Token* token) {
  for (; !token->isEnd() && !token->isAnyOf(";)"); token = token->next()) {
    if (token->is('(')) token = closingBracket(token);
  }
  return token;
}

void endLoopOnDiscard(Edits& edits, const Token* keyword) {
  const Token* before = keyword->next();
  if (keyword->place == Place::Directive || !before->is('(')) return;
  if (keyword->is("for")) before = endOfClause(before->next());
  const Token* after = endOfClause(before->next());
  const bool isWhole = keyword->is("for") ? before->is(';') && after->is(';') : after->is(')');
  if (!isWhole || before->arm != after->arm || before->next()->is("bool")) return;
  edits.insertAfter(before, before->next() == after ? "glshot_goesOn() && (true" : "glshot_goesOn() && (");
  edits.insertBefore(after, ")");
}

// A discarded fragment would never reach the probe. Probing at each discard would itself spend a turn whenever a loop
// passes it, taken or not. So discard only sets a flag, and takes effect after the probe. Neighbouring pixels still
// need the fragment's values for their derivatives, so its loops go on, though not for ever.
void deferDiscard(Rewrite& rewrite) {
  rewrite.prelude += fmt::format(
      "bool glshot_discarded = false;\nhighp int glshot_lateTurns = 0;\n"
      "bool glshot_goesOn() {{ glshot_lateTurns += int(glshot_discarded); return glshot_lateTurns < {}; }}\n",
      kTurnsAfterDiscard);
  rewrite.edits.replaceWord("discard", "glshot_discarded = true");
  for (const std::string_view keyword : {"for", "while"}) {
    for (const Token* use : rewrite.code.uses(keyword)) endLoopOnDiscard(rewrite.edits, use);
  }
  rewrite.finish += "if (glshot_discarded) discard;\n";
}

bool mayWriteMemory(const Rewrite& rewrite) {
  const ShaderInterface& declared = rewrite.source->declared;
  return rewrite.writtenVersion >= 310 &&
         (declared.storageBlocks.size() > declared.readOnlyStorageBlocks.size() || declared.macrosMayDeclare ||
          rewrite.code.mentionsAnyOf("imageStore atomic_uint"));
}

}  // namespace

bool hasLoop(const Code& code) { return code.mentionsAnyOf("for while"); }

void probeLoops(Rewrite& rewrite) {
  rewrite.prelude += fmt::format("#define GLSHOT_PROBE_BINDING {}\n#define GLSHOT_STAGE_BIT {}u\n{}", kLoopProbeBinding,
                                 1U << static_cast<unsigned>(rewrite.stage), kProbe);
  rewrite.finish += "glshot_probeLoops();\n";
  if (rewrite.stage != Stage::Fragment || !rewrite.code.mentions("discard")) return;
  if (mayWriteMemory(rewrite)) {
    // Nothing after this discard may run. The form leaves a following `else` with its own `if`.
    rewrite.edits.replaceWord("discard", "if (!glshot_probeLoops()) ; else discard");
  } else {
    deferDiscard(rewrite);
  }
}

}  // namespace glshot::glsl
