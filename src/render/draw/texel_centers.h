#pragma once

#include "render/draw/draw_site.h"

namespace glshot {

// Whether each pixel of the draw samples nothing of an 8-bit texture but the centre of its own texel, as a colour
// filter does. Linear filtering then gives what nearest gives, which on llvmpipe takes half the time.
bool filteringChangesNothing(const DrawSite& site, std::string_view sampler, const TextureBinding& binding,
                             const Texture& texture);

}  // namespace glshot
