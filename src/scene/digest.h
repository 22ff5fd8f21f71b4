#pragma once

#include "scene/scene.h"

namespace glshot {

// A hash of all that decides the scene's pictures. It leaves out which frames and sizes are drawn, and how they are
// checked. Reads the scene's images.
uint64_t digestOfPictures(const Scene& scene);

}  // namespace glshot
