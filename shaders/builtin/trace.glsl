// Keeps the steps of a fragment. The scissor test lets only one pixel write. src/glsl/inspect/channel.h has the layout.
highp int glshot_record, glshot_recorded = 1;
highp float glshot_depth;
bool glshot_isDiscarding = false;

void glshot_openRecord() {
  if (!glshot_isLive) return;
  bool isRepeat = glshot_round.x > 0;
  highp int number = int(atomicAdd(glshot_words[isRepeat ? glshot_repeatCountWord : glshot_fragmentCountWord], 1u));
  if (isRepeat) number = glshot_round.y + number % glshot_round.z;
  glshot_record = glshot_firstFour + number % glshot_recordsKept * glshot_foursOfRecord;
}

// Inverted, so that zeros mean a step that was never stored.
void glshot_store(highp int at, highp uvec4 words) {
  if (glshot_isLive && at < glshot_foursOfRecord) glshot_fours[glshot_record + at] = ~words;
}

void glshot_closeRecord(highp int rounds) {
  glshot_fours[glshot_record] = uvec4(4 * glshot_recorded, glshot_draw.z, floatBitsToUint(glshot_depth), glshot_isDiscarding);
  atomicMax(glshot_words[glshot_roundsWord], uint(rounds));
  atomicMax(glshot_words[glshot_mostStepsWord], uint(glshot_recorded));
}
