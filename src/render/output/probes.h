#pragma once

#include <map>
#include <vector>

#include "render/surfaces/workspace.h"

namespace glshot {

// What the scene's expectations on targets and buffers look at in `frame`, which has just been drawn. See
// Frame::probed.
std::map<size_t, std::vector<double>> probeExpectations(Workspace& workspace, int frame);

}  // namespace glshot
