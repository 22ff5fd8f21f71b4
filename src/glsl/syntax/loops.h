#pragma once

#include "glsl/syntax/tree.h"

// What can be known of loops before they run.
namespace glshot::glsl {

// A variable of more numbers than this is zeroed by a loop.
constexpr int kMostComponentsWithoutLoop = 32;

// A loop such as "for (int i = 0; i < 8; i++)", whose counter nothing else changes.
struct CountedLoop {
  double lowest = 0;  // the counter stays within these in the body
  double highest = 0;
  double turns = 0;  // at most
};

std::optional<CountedLoop> countLoop(const Statement& loop);

// Whether `index` is the counter of such a loop, in its body, and always at least 0 and below `count`.
bool staysWithin(const Expression& index, int count);

// The most turns that all loops of one invocation can take between them, through both arms of every branch. Huge
// where one is not counted. Setting a large array counts as a loop.
double mostTurns(const Tree& tree);

}  // namespace glshot::glsl
