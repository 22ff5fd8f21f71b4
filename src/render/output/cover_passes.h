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
  void draw(StateCache& state, Size size, const Blend& blend = {}) const;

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

// Changes the output between premultiplied and straight colour, for the draws that cannot work on the first.
class AlphaSwitch {
 public:
  AlphaSwitch(Context& context, Attachment& output);

  // `framebuffer` is the one that draws on the output. It is left bound.
  void run(GLuint framebuffer, bool straight);

 private:
  Context* context_;
  Attachment* output_;
  CoverProgram program_;
};

// Brings an output of floats back between 0 and 1, where one of normalised integers would have stayed.
class RangeClamp {
 public:
  RangeClamp(Context& context, Size size);

  // On the bound framebuffer.
  void run() const;

 private:
  Context* context_;
  Size size_;
  CoverProgram program_;
};

}  // namespace glshot
