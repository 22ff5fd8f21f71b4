#pragma once

#include "load/sources.h"

namespace glshot {

// Takes each NAME.SETTING out of the textures, and returns an object of samplers and their settings. A sampler in a
// struct can have such a name too: it is known by its struct having no texture, and its value being a file.
Json takeSamplerSettings(Overrides& overrides, const Sources& sources);

// The options that stand for scene keys, as an object to lay over a scene. Errors in it name the option.
Json optionsAsKeys(const Overrides& overrides);

}  // namespace glshot
