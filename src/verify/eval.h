#pragma once

#include "run/plan/options.h"

namespace glshot {

// Prints the value of each of Overrides::expressions.
Status evaluateExpressions(RunOptions options);

}  // namespace glshot
