#pragma once

#include "run/plan/options.h"

namespace glshot {

struct DebugOptions {
  RunOptions run;
  DebugFocus focus;
  std::optional<Point> pixel;  // from the top left
  std::optional<size_t> pass;
  std::optional<Path> map;
};

// Prints the steps of a pixel, or writes a variable's value in every pixel.
Status debugInput(DebugOptions options);

}  // namespace glshot
