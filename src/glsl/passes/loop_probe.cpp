#include <algorithm>

#include "glsl/passes/rewrite.h"
#include "glsl/syntax/loops.h"

// llvmpipe gives all the loops of an invocation 65,535 turns between them, and after that runs each loop once, with no
// error. So a loop of two turns after the user's main shows whether the budget was spent.
namespace glshot::glsl {
namespace {

constexpr std::string_view kProbe =
#include "embedded/loop_probe.glsl.inc"
    ;

// Well short of the budget, since a float counter may round its way to a few more turns.
constexpr double kSafeTurns = 60000;
constexpr int kTurnsAfterDiscard = 256;

void replaceDiscards(Rewrite& rewrite, std::string_view text) {
  for (const Statement& statement : rewrite.tree.statements) {
    if (statement.kind == Statement::Kind::Discard) rewrite.edits.replace(statement.span, std::string(text));
  }
}

// A discarded fragment would never reach the probe. Probing at each discard would itself spend a turn whenever a loop
// passes it, taken or not. So discard only sets a flag, and takes effect after the probe. Neighbouring pixels still
// need the fragment's values for their derivatives, so its loops go on, though not for ever.
void deferDiscard(Rewrite& rewrite) {
  rewrite.declare(
      fmt::format("bool glshot_discarded = false;\nhighp int glshot_lateTurns = 0;\n"
                  "bool glshot_goesOn() {{ glshot_lateTurns += int(glshot_discarded); return glshot_lateTurns < {}; }}",
                  kTurnsAfterDiscard));
  replaceDiscards(rewrite, "glshot_discarded = true;");
  for (const Statement& loop : rewrite.tree.statements) {
    if (!loop.isLoop()) continue;
    if (loop.expression != nullptr) {
      rewrite.edits.wrap(loop.expression->span, "glshot_goesOn() && (", ")");
    } else {
      rewrite.edits.insertBefore(Span::of(loop.start->span.end), "glshot_goesOn()");
    }
  }
  rewrite.finish += "if (glshot_discarded) discard;\n";
}

}  // namespace

bool needsLoopProbe(const Tree& tree, bool highPrecision) {
  // A counter of 16 bits may never arrive.
  return tree.main != nullptr && mostTurns(tree) > (highPrecision ? kSafeTurns : 0);
}

void declareChannel(Rewrite& rewrite) {
  rewrite.declare(fmt::format("layout(std430, binding = {}) buffer {} {{ highp uint glshot_words[]; }};",
                              kChannelBinding, kChannelBlock));
}

void probeLoops(Rewrite& rewrite) {
  declareChannel(rewrite);
  rewrite.declare(fmt::format(
      "const highp int glshot_probeTurnsWord = {}, glshot_spentStagesWord = {};\n"
      "const highp uint glshot_stageBit = {}u;\n{}",
      channel::kProbeTurnsWord, channel::kSpentStagesWord, 1U << static_cast<unsigned>(rewrite.stage), kProbe));
  rewrite.finish += "glshot_probeLoops();\n";
  if (rewrite.stage != Stage::Fragment || !rewrite.facts.discards) return;
  if (rewrite.facts.writesMemory) {
    replaceDiscards(rewrite, "{ glshot_probeLoops(); discard; }");  // nothing after this one may run
  } else {
    deferDiscard(rewrite);
  }
}

}  // namespace glshot::glsl
