#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "run/report/reporter.h"

namespace glshot {

// "[#####               ] 15/60  30.0 frames/s  0:02 left"
std::string progressLine(int64_t framesDone, int64_t framesInAll, double seconds);

std::unique_ptr<Reporter> makeProgressBar();

}  // namespace glshot
