// Returns whether the budget for loops is spent, in which case any loop runs once, and flags this stage if so.
bool glshot_probeLoops() {
  highp uint wanted = glshot_words[glshot_probeTurnsWord];  // 2; a constant would let the compiler remove the loop
  highp uint turns = 0u;
  do {
    turns++;
  } while (turns < wanted);
  if (turns < wanted) atomicOr(glshot_words[glshot_spentStagesWord], glshot_stageBit);
  return turns < wanted;
}
