// Sends the sites that an invocation has noted. src/glsl/inspect/channel.h describes the words.
highp uvec4 glshot_operands[glshot_sites];

void glshot_sendFinding(highp int site) {
  highp int at = glshot_firstFinding + site * glshot_findingWords;
  atomicAdd(glshot_words[at], 1u);
  if (atomicMax(glshot_words[at + 1], ~glshot_key) < ~glshot_key) {
    highp int record = at + 4 + int(atomicAdd(glshot_words[at + 2], 1u) % uint(glshot_records)) * glshot_recordWords;
    highp uvec4 operands = glshot_operands[site];
    glshot_words[record] = glshot_key;
    glshot_words[record + 1] = uint(glshot_where.x);
    glshot_words[record + 2] = uint(glshot_where.y);
    glshot_words[record + 3] = uint(glshot_where.z);
    glshot_words[record + 4] = operands.x;
    glshot_words[record + 5] = operands.y;
    glshot_words[record + 6] = operands.z;
    glshot_words[record + 7] = operands.w;
  }
  if (glshot_marksPixels && glshot_draw.w > 0) {
    highp int cell = (glshot_where.y >> glshot_view.w) * glshot_view.z + (glshot_where.x >> glshot_view.w);
    highp int marks = glshot_firstPixelWord + (glshot_firstSite + site) * glshot_draw.w;
    atomicOr(glshot_words[marks + (cell >> 5)], 1u << (cell & 31));
  }
}

void glshot_sendFindings() {
  while (true) {
    highp int site = glshot_takeNoted();
    if (site < 0) break;
    glshot_sendFinding(site);
  }
}
