#pragma once

#include <string>
#include <vector>

#include "image/image.h"
#include "scene/scene.h"

// A texture's content made ready for upload. Nothing here needs a context, so it can run while the driver starts.
namespace glshot {

struct Texels {
  PixelFormat format;
  TextureSource::Shape shape = TextureSource::Shape::Flat;
  bool srgb = false;                      // left for the driver to decode
  ScalarType scalar = ScalarType::UByte;  // of the layers' samples, which are as wide as it
  // Rows in memory start at t = 0. Each texel is four samples, or one word for a packed format: the driver can make
  // mipmaps of these in every storage, which it cannot for three channels or for luminance.
  std::vector<Image> layers;
};

// Of files or data.
Texels loadTexels(const TextureSource& source, const Location& where);

// The steps from a decoded image to texels, for the frames of a clip. `type` is that of the image's samples.
ColorHandling colorHandlingOf(const TextureSource& source);
PixelFormat formatFor(const TextureSource& source, SampleType type);
Texels emptyTexels(const TextureSource& source, PixelFormat format);
Image toLayer(Image image, const TextureSource& source, PixelFormat format);

// Equal for two sources only if their texels are, so an edited file has a new key.
std::string cacheKeyOf(const TextureSource& source);

}  // namespace glshot
