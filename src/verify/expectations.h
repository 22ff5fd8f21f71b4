#pragma once

#include <string>
#include <vector>

#include "render/engine.h"
#include "run/plan/job.h"

// A scene's "expect" list.
namespace glshot {

// The frames that have expectations, ascending. Bad input if the run never draws one of them, or if a rectangle
// leaves the picture.
std::vector<int> expectationFrames(const Scene& scene);

struct FailedExpectation {
  std::string message;            // located, with the expected and the actual values
  std::optional<PixelMark> mark;  // if it looks at the picture, and not at a target or a buffer
};

std::vector<FailedExpectation> failedExpectations(const Scene& scene, const Frame& frame);

}  // namespace glshot
