#pragma once

#include "render/context.h"
#include "render/output/cover_program.h"
#include "render/resources/surface.h"

namespace glshot {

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
