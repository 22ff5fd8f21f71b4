// Goes before a Sound pass as well. Each frame is one block of samples, which fill its rows from the bottom.
uniform int glshot_block;

int glshot_sampleInBlock() { return int(gl_FragCoord.y) * 512 + int(gl_FragCoord.x); }

int glshot_sample() { return glshot_block * 512 * 512 + glshot_sampleInBlock(); }

// Summed as the site sums it, since a float's rounding can be heard.
float glshot_seconds() { return float(glshot_block) * (512.0 * 512.0 / 44100.0) + float(glshot_sampleInBlock()) / 44100.0; }
