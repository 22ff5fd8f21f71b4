#pragma once

#include <optional>

#include "gpu/gl/capabilities.h"
#include "gpu/gl/types.h"
#include "render/surfaces/attachment.h"
#include "scene/scene.h"

namespace glshot {

struct SurfaceSpec {
  PixelFormat format;  // for the output's 16-bit integers, rgba8; `color` has the real one
  AttachmentSpec color;
  std::optional<AttachmentSpec> depth;  // only where something uses it
  std::string name;                     // for messages
  Location where;
};

gl::Scalar scalarOf(PixelFormat format);

// The limit depends on the format, and on whether a texture holds the samples.
int mostSamples(const AttachmentSpec& attachment);

// Before ES 3.2, drawing on floats takes an extension, and so does making their mipmaps.
bool hasRenderableFloats(Storage storage, const gl::Capabilities& driver);
void requireRenderableFloats(PixelFormat format, std::string_view feature, const gl::Capabilities& driver,
                             const Location& where);

// The output or a target.
class Surface {
 public:
  // Throws Status::Environment for what the driver lacks.
  Surface(SurfaceSpec wanted, const gl::Capabilities& driver);

  // Clears every face's colour, depth and stencil.
  void fill(const Color& value);
  void fillDepth(int face);

  // Clears one colour attachment of the bound framebuffer, which is this surface's.
  void clearAttachment(int drawBuffer, const Color& value) const;

  SurfaceSpec spec;
  Attachment color;
  std::optional<Attachment> depth;

 private:
  void bind(int face);

  gl::Framebuffer framebuffer_ = gl::Framebuffer::create();
};

}  // namespace glshot
