#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "glsl/inspect/channel.h"
#include "image/image.h"

// What a caller asks of the renderer, and what it gets back.
namespace glshot {

struct RenderRequest {
  // The frames to deliver, ascending, for each of Scene::sizes. Earlier frames that they depend on are replayed.
  std::vector<std::vector<int>> frames;
  SampleType type = SampleType::U8;
  std::string fromTarget;  // a target's name or "depth"; empty: the output
  bool probe = false;      // read what the scene's expectations on targets and buffers look at
  bool inspects = false;   // all that the scene draws is of interest, and not only what is shown
};

struct Frame {
  size_t sizeIndex = 0;
  int number = 0;
  Image image;                                   // RGBA of the requested type
  std::map<size_t, std::vector<double>> probed;  // by index in Scene::expectations, for those of this frame
  Observations observed;
};

// Called on a GL thread, one call at a time. An exception ends the drawing and leaves Engine::render.
struct RenderListener {
  std::function<void(Frame)> frameReady;  // may block, to hold the drawing back
  std::function<void()> progress;         // after every frame that is drawn, replayed ones too; optional
};

}  // namespace glshot
