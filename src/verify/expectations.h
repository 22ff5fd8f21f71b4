#pragma once

#include <string>
#include <vector>

#include "render/engine.h"

// A scene's "expect" list.
namespace glshot {

// The frames that have expectations, ascending. Bad input if the run never draws one of them, or if a rectangle
// leaves the picture.
std::vector<int> expectationFrames(const Scene& scene);

// A located message, with the expected and the actual values, for each expectation of this frame that fails.
std::vector<std::string> failedExpectations(const Scene& scene, const Frame& frame);

}  // namespace glshot
