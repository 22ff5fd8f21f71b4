#pragma once

#include "media/soundtrack.h"
#include "run/output/sink.h"

namespace glshot {

// Draws the scene's Sound pass for the length of its frames, into `file`.
Soundtrack drawSoundPass(const SinkContext& context, TemporaryFile& file);

}  // namespace glshot
