#pragma once

#include "load/read/calls.h"
#include "load/read/passes.h"

namespace glshot {

// Reads `tolerance`, `allow`, `expect` and `golden`. `canvas` is the size, before scaling, that their pixels must lie
// within.
void readChecks(SceneBuilder& builder, const SceneSettings& settings, Size canvas, CallReader& calls);

}  // namespace glshot
