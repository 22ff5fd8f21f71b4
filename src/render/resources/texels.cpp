#include "render/resources/texels.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <glm/gtc/packing.hpp>

#include "base/file.h"
#include "base/hash.h"
#include "image/decode.h"
#include "scene/scalars.h"

namespace glshot {
namespace {

SampleType sampleAsWideAs(ScalarType type) {
  return bytesOf(type) == 1 ? SampleType::U8 : bytesOf(type) == 2 ? SampleType::U16 : SampleType::F32;
}

template <typename Sample, typename Change>
void forEachTexel(Image& image, Change change) {
  auto* texel = reinterpret_cast<Sample*>(image.bytes.get());
  for (int64_t left = image.size.area(); left > 0; --left, texel += 4) change(texel);
}

void premultiply(Image& image) {
  if (image.type == SampleType::U8) {
    forEachTexel<uint8_t>(image, [](uint8_t* texel) {
      for (int channel = 0; channel < 3; ++channel) texel[channel] = (texel[channel] * texel[3] + 127) / 255;
    });
  } else {
    forEachTexel<float>(image, [](float* texel) {
      for (int channel = 0; channel < 3; ++channel) texel[channel] *= texel[3];
    });
  }
}

// GL has sRGB formats only for 8 bits.
void decodeSrgb(Image& floats) {
  forEachTexel<float>(floats, [](float* texel) {
    for (float& value : std::span(texel, 3)) value = linearOfSrgb(value);
  });
}

Image packBits(Image& floats, PixelFormat format) {
  Image packed = Image::allocate(floats.size, 1, SampleType::U16);
  auto* word = packed.row<uint16_t>(0);
  forEachTexel<float>(floats, [&](const float* texel) {
    long bits = 0;
    for (int channel = 0; channel < format.channelCount(); ++channel) {
      const int scale = format.fullScale(channel);
      bits = bits * (scale + 1) + std::lround(std::clamp(texel[channel], 0.0F, 1.0F) * scale);
    }
    *word++ = bits;
  });
  return packed;
}

// An integer texture gets the file's own numbers: 0 to 255 from 8 bits, and 0 to 65535 from 16.
Image toIntegers(Image& floats, SampleType fileType, ScalarType type) {
  const double scale = fileType == SampleType::U8 ? 255 : fileType == SampleType::U16 ? 65535 : 1;
  const bool isSigned = type == ScalarType::Byte || type == ScalarType::Short || type == ScalarType::Int;
  const double highest = std::ldexp(1, 8 * static_cast<int>(bytesOf(type)) - (isSigned ? 1 : 0)) - 1;
  Image integers = Image::allocate(floats.size, 4, sampleAsWideAs(type));
  uint8_t* next = integers.bytes.get();
  forEachTexel<float>(floats, [&](const float* texel) {
    for (const float value : std::span(texel, 4)) {
      const int64_t whole = std::llround(std::clamp(value * scale, isSigned ? -highest - 1 : 0, highest));
      next = std::copy_n(reinterpret_cast<const uint8_t*>(&whole), bytesOf(type), next);
    }
  });
  return integers;
}

Texels decodeFiles(const TextureSource& source) {
  std::vector<Image> images;
  for (const SharedFile& file : source.files) {
    images.push_back(
        decodeImage(file->bytes(), file->path(), file->namedAt(), limits::kTexturePixels, colorHandlingOf(source)));
    const Size size = images.back().size;
    const Size first = images.front().size;
    const bool isCube = source.shape == TextureSource::Shape::Cube;
    if (size != first) {
      throw badInput(file->namedAt(), "\"{}\" is {}x{}, but the first {} is {}x{}; all must have one size",
                     file->path().string(), size.width, size.height, isCube ? "cube face" : "layer", first.width,
                     first.height);
    }
    if (isCube && size.width != size.height) {
      throw badInput(file->namedAt(), "\"{}\" is {}x{}, but a cube face must be square", file->path().string(),
                     size.width, size.height);
    }
  }
  Texels texels = emptyTexels(source, formatFor(source, std::ranges::max_element(images, {}, &Image::type)->type));
  for (Image& image : images) texels.layers.push_back(toLayer(std::move(image), source, texels.format));
  return texels;
}

// The texture's swizzle hides the channels that its format lacks, so they need no particular value.
Image spreadToFourChannels(const char* data, Size size, PixelFormat format) {
  const size_t scalarBytes = bytesOf(format.scalarType());
  Image layer = Image::allocate(size, format.isPacked() ? 1 : 4, sampleAsWideAs(format.scalarType()));
  const size_t from = format.texelBytes();
  const size_t to = scalarBytes * layer.channels;
  const bool endsInAlpha = format.channels == Channels::Alpha || format.channels == Channels::LuminanceAlpha;
  if (from == to) {
    std::memcpy(layer.bytes.get(), data, layer.totalBytes());
    return layer;
  }
  std::memset(layer.bytes.get(), 0, layer.totalBytes());
  for (int64_t texel = 0; texel < size.area(); ++texel) {
    std::memcpy(&layer.bytes[texel * to], data + texel * from, from);
    if (endsInAlpha) layer.bytes[texel * to + 3] = data[texel * from + from - 1];
  }
  return layer;
}

Image halvesToFloats(const Image& halves) {
  Image floats = Image::allocate(halves.size, 4, SampleType::F32);
  std::ranges::transform(std::span(halves.row<uint16_t>(0), 4 * halves.size.area()), floats.row<float>(0),
                         glm::unpackHalf1x16);
  return floats;
}

void copyData(const TextureSource& source, const Location& where, Texels& texels) {
  const PixelFormat format = source.format.value();
  if (source.premultiply && (format.isInteger() || format.isPacked())) {
    throw badInput(where, "\"premultiply\" does not apply to {} data; use an 8-bit or a float format", format.name());
  }
  texels.format = format;
  texels.srgb = source.srgb && !format.isFloat();
  const bool needsFloats = format.storage == Storage::Half && (source.premultiply || source.srgb);
  texels.scalar = needsFloats ? ScalarType::Float : format.scalarType();
  const Size size{source.dataSize[0], source.dataSize[1]};
  const bool hasColorAndAlpha = format.channels == Channels::Rgba || format.channels == Channels::LuminanceAlpha;

  for (int index = 0; index < source.dataSize[2]; ++index) {
    Image layer = spreadToFourChannels(source.data->data() + index * size.area() * format.texelBytes(), size, format);
    if (needsFloats) layer = halvesToFloats(layer);
    if (source.premultiply && hasColorAndAlpha) premultiply(layer);
    if (source.srgb && format.isFloat()) decodeSrgb(layer);
    texels.layers.push_back(std::move(layer));
  }
}

}  // namespace

Texels loadTexels(const TextureSource& source, const Location& where) {
  if (!source.data) return decodeFiles(source);
  Texels texels{.shape = source.shape};
  copyData(source, where, texels);
  return texels;
}

ColorHandling colorHandlingOf(const TextureSource& source) {
  const bool isColor = source.profile && !(source.format && source.format->isInteger());
  return {.toSrgb = isColor, .keepsPremultiplied = !isColor || source.premultiply};
}

PixelFormat formatFor(const TextureSource& source, SampleType type) {
  return source.format.value_or(PixelFormat{Channels::Rgba, type == SampleType::U8 ? Storage::Unorm8 : Storage::Float});
}

Texels emptyTexels(const TextureSource& source, PixelFormat format) {
  return {format, source.shape, source.srgb && format.storage == Storage::Unorm8,
          format.isFloat() ? ScalarType::Float : format.scalarType()};
}

Image toLayer(Image image, const TextureSource& source, PixelFormat format) {
  const SampleType fileType = image.type;
  const SampleType type = format.storage == Storage::Unorm8 ? SampleType::U8 : SampleType::F32;
  const bool premultiplies = source.premultiply && !image.premultiplied;
  if (image.channels != 4 || image.type != type || image.bottomUp != source.flipY)
    image = toRgba(image, type, source.flipY);
  if (premultiplies) premultiply(image);
  if (source.srgb && type == SampleType::F32) decodeSrgb(image);
  if (format.isPacked()) return packBits(image, format);
  if (format.isInteger()) return toIntegers(image, fileType, format.scalarType());
  return image;
}

std::string cacheKeyOf(const TextureSource& source) {
  std::string key = fmt::format("{} {} {} {} {} {} {} {} {} {}", static_cast<int>(source.shape),
                                source.format ? source.format->name() : "", source.flipY, source.premultiply,
                                source.srgb, source.profile, source.dataSize[0], source.dataSize[1], source.dataSize[2],
                                source.data ? hashBytes(*source.data) : 0);
  for (const SharedFile& file : source.files) key += fmt::format(" {}", file->digest());
  return key;
}

}  // namespace glshot
