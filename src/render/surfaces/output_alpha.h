#pragma once

#include "image/image.h"
#include "scene/scene.h"

// Files hold straight alpha, but blending and multisampling are right only on premultiplied colour. Where they can
// meet a translucent pixel, the output is kept premultiplied, in 16 bits if the driver can, and divided when it is
// read.
namespace glshot {

bool needsPremultipliedOutput(const Scene& scene);

Color premultiplied(const Color& color);

// Changes an unblended draw so that it leaves premultiplied colour. Returns false where no blending can: the draw
// changes alpha under a channel that it masks.
[[nodiscard]] bool leavePremultiplied(DrawState& state);

// Whether such a draw needs the output to be straight while it runs.
bool drawsOnStraightOutput(const Scene& scene);

// Whether it can make a number outside 0 to 1 of two that lie within.
bool mayLeaveRange(const Blend& blend);

// From premultiplied RGBA to straight RGBA. Integers become `type`, which is not F32 then, and floats stay floats.
Image unpremultiply(const Image& image, SampleType type);

void makeOpaque(Image& rgba);

}  // namespace glshot
