#pragma once

#include "render/draw/state_cache.h"
#include "render/resources/program.h"

namespace glshot {

// One of the renderer's own fragment shaders, drawn over a whole surface.
class CoverProgram {
 public:
  CoverProgram(int version, std::string_view fragment);

  void setInteger(StateCache& state, const char* uniform, int value) const;
  // Onto the bound framebuffer.
  void draw(StateCache& state, Size size) const;

 private:
  Program program_;
};

}  // namespace glshot
