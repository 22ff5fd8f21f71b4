#pragma once

#include <array>
#include <optional>

#include "render/output/cover_passes.h"
#include "render/surfaces/workspace.h"

namespace glshot {

// An area of a surface, from the bottom left, as RGBA in the samples that GL gives for its format. Integers are 32
// bits wide and lie in an F32 image.
Image readStored(Surface& surface, const Rect& area);

// One channel of such an image, as a number.
double storedNumber(const Image& stored, PixelFormat format, size_t sample);

// Takes the shown surface's pictures, as straight RGBA of the requested type. A cube's faces lie side by side.
class Readback {
 public:
  Readback(Workspace& workspace, SampleType type);

  // On a GPU this only starts the transfer, so that the next frame can be drawn meanwhile. Two may be under way.
  struct Transfer {
    Image stored;
    const gl::Buffer* buffer = nullptr;
  };
  Transfer start();
  [[nodiscard]] Image finish(Transfer transfer) const;

 private:
  Workspace* workspace_;
  SampleType type_;
  Surface* shown_;
  std::optional<ConversionPass> conversion_;
  std::array<gl::Buffer, 2> buffers_;
  size_t started_ = 0;
};

}  // namespace glshot
