#pragma once

#include "render/draw/evaluate.h"

namespace glshot {

// Whether each pixel of the draw samples nothing of an 8-bit texture of this size but the centre of its own texel, as
// a colour filter does. Linear filtering then gives what nearest gives, which in software takes half the time.
bool samplesOnlyTexelCenters(const DrawSite& site, std::string_view sampler, Size texture);

}  // namespace glshot
