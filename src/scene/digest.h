#pragma once

#include "scene/scene.h"

namespace glshot {

// Equal for two scenes only if frame k of one is frame k of the other, at any one size. It covers every field but those
// that say which frames and sizes are drawn or how they are judged. Reads the scene's images.
uint64_t digestOfPictures(const Scene& scene);

}  // namespace glshot
