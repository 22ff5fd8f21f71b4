#pragma once

#include "load/json/json.h"
#include "load/load.h"

namespace glshot {

// The options that stand for scene keys, as an object to lay over a scene. Errors in it name the option.
Json optionsAsKeys(const Overrides& overrides);

}  // namespace glshot
