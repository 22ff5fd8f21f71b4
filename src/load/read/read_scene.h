#pragma once

#include "load/read/passes.h"

namespace glshot {

// Fills reading.scene, adding what is wrong to reading.mistakes.
void readScene(SceneBuilder& builder, const SceneSettings& settings);

}  // namespace glshot
