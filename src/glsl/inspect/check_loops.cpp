// Notes the loop that keeps an invocation from ending, and leaves it.
#include "glsl/inspect/instrumenter.h"
#include "glsl/syntax/loops.h"

namespace glshot::glsl {
namespace {

constexpr int kMostTurns = 1000000;
// A loop as short as this is not the cause, and stays one that the compiler can unroll.
constexpr double kFewTurns = 32;
// llvmpipe's budget is shared by pixels that are drawn together. One that took fewer turns did not spend it.
constexpr int kTurnsOfBystander = 4096;

// Of all the loops that an invocation runs, the one with the most turns in a row is blamed.
constexpr std::string_view kCounting =
    "highp int glshot_turns = 0, glshot_longestRun = 0, glshot_longestLoop = -1;\n"
    "bool glshot_turn(highp int run, highp int site) {{\n"
    "glshot_longestLoop = run > glshot_longestRun ? site : glshot_longestLoop;\n"
    "glshot_longestRun = max(glshot_longestRun, run);\nreturn ++glshot_turns <= {};\n}}";

}  // namespace

void checkLoops(Instrumenter& instrumenter, bool hasBudget) {
  if (!instrumenter.checks(FindingKind::Loop) || (!hasBudget && mostTurns(instrumenter.tree) <= kMostTurns)) return;
  bool countsAny = false;
  for (const Statement& loop : instrumenter.tree.statements) {
    if (!loop.isLoop() || !isReached(&loop) || !instrumenter.checksAt(FindingKind::Loop, loop.span.first)) continue;
    if (const auto counted = countLoop(loop); counted && counted->turns <= kFewTurns) continue;
    const int site = instrumenter.addSite(
        {FindingKind::Loop,
         hasBudget ? "loop past the driver's budget of 65,535 turns" : "loop of over a million turns",
         "glshot left it there. Bound the loop, or spread its work over passes or frames"},
        loop.span.first);
    const std::string run = instrumenter.newName("run");
    // The test that ends a loop is no turn, so it is not counted.
    const std::string turn = fmt::format("glshot_turn(++{}, {})", run, site);
    instrumenter.edits.wrap(loop.span, fmt::format("{{ highp int {} = 0;", run), "}");
    if (loop.expression != nullptr) {
      instrumenter.edits.wrap(loop.expression->span, "((", fmt::format(") && {})", turn));
    } else {
      instrumenter.edits.wrap(loop.body->span, fmt::format("{{ if (!{}) break;", turn), "}");
    }
    countsAny = true;
  }
  if (!countsAny) return;
  if (hasBudget) instrumenter.define("bool glshot_probeLoops();");
  instrumenter.define(fmt::format(kCounting, kMostTurns));
  instrumenter.beforeSending +=
      fmt::format("if (glshot_turns > {}) glshot_note(glshot_longestLoop);\n",
                  hasBudget ? fmt::format("{} && glshot_probeLoops()", kTurnsOfBystander) : std::to_string(kMostTurns));
}

}  // namespace glshot::glsl
