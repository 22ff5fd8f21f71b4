#pragma once

#include "render/resources/context.h"
#include "render/surfaces/surface.h"

// What the renderer draws by itself.
namespace glshot {

// One of the renderer's own fragment shaders, drawn over a whole surface.
class CoverProgram {
 public:
  // `version` is of GLSL ES.
  CoverProgram(const gl::Capabilities& driver, int version, std::string_view fragment);

  void setInteger(StateCache& state, const char* uniform, int value) const;
  // Onto the bound framebuffer.
  void draw(StateCache& state, Size size) const;

 private:
  Program program_;
};

// Draws what cannot be read back as it is onto a float surface: a depth attachment as grey, or a multisampled target
// with straight alpha along its edges.
class ConversionPass {
 public:
  ConversionPass(Context& context, Attachment& source, const Location& where);

  Surface& run();

 private:
  Context* context_;
  Attachment* source_;
  CoverProgram program_;
  Surface converted_;
};

}  // namespace glshot
