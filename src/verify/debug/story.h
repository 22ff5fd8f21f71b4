#pragma once

#include "render/request.h"

namespace glshot {

struct StoryOptions {
  Point pixel;
  bool isJson = false;
  bool foldsLoops = false;
  Location input;
};

// The steps of the fragments that made a pixel, a line each. What the steps cannot say goes to `warnings`.
std::string tellStory(const Observations& observed, const StoryOptions& options, Diagnostics& warnings);

}  // namespace glshot
