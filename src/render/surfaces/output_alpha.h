#pragma once

#include "image/image.h"
#include "scene/scene.h"

// Files hold straight alpha, but blending and multisampling are right only on premultiplied colour. Where they can
// meet a translucent pixel, the output is kept premultiplied, in at least 16 bits, and divided when it is read.
namespace glshot {

bool needsPremultipliedOutput(const Scene& scene);

Color premultiplied(const Color& color);

// Changes an unblended draw so that it leaves premultiplied colour. Returns false where no blending can: the draw
// changes alpha under a channel that it masks.
[[nodiscard]] bool leavePremultiplied(DrawState& state);

// From premultiplied RGBA of U16 or F32 to straight RGBA of `type`, which is F32 only if the image is.
Image unpremultiply(const Image& image, SampleType type);

void makeOpaque(Image& rgba);

}  // namespace glshot
