#include "render/resources/texture.h"

#include <algorithm>
#include <bit>
#include <cassert>

#include "render/resources/gl_enums.h"

namespace glshot {
namespace {

struct UploadFormat {
  GLenum internal;
  GLenum layout;
  GLenum type;
};

UploadFormat uploadFormatOf(const Texels& texels) {
  const PixelFormat format = texels.format;
  const GLenum internal = texels.srgb ? GL_SRGB8_ALPHA8 : internalFormatOf({Channels::Rgba, format.storage});
  switch (format.storage) {
    case Storage::Bits565: return {internal, GL_RGB, GL_UNSIGNED_SHORT_5_6_5};
    case Storage::Bits4444: return {internal, GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4};
    case Storage::Bits5551: return {internal, GL_RGBA, GL_UNSIGNED_SHORT_5_5_5_1};
    default:
      return {internal, static_cast<GLenum>(format.isInteger() ? GL_RGBA_INTEGER : GL_RGBA), toGl(texels.scalar)};
  }
}

std::array<GLint, 4> swizzleOf(Channels channels) {
  switch (channels) {
    case Channels::R: return {GL_RED, GL_ZERO, GL_ZERO, GL_ONE};
    case Channels::Rg: return {GL_RED, GL_GREEN, GL_ZERO, GL_ONE};
    case Channels::Rgb: return {GL_RED, GL_GREEN, GL_BLUE, GL_ONE};
    case Channels::Luminance: return {GL_RED, GL_RED, GL_RED, GL_ONE};
    case Channels::LuminanceAlpha: return {GL_RED, GL_RED, GL_RED, GL_ALPHA};
    case Channels::Alpha: return {GL_ZERO, GL_ZERO, GL_ZERO, GL_ALPHA};
    default: return {GL_RED, GL_GREEN, GL_BLUE, GL_ALPHA};
  }
}

}  // namespace

int mipmapLevels(int longestSide) { return std::bit_width(static_cast<unsigned>(longestSide)); }

Texture::Texture(Texels texels)
    : texels_(std::move(texels)),
      extent_{texels_.layers.front().size.width, texels_.layers.front().size.height,
              shape() == TextureSource::Shape::Layers ? static_cast<int>(texels_.layers.size()) : 1},
      bytes_(texels_.layers.front().totalBytes() * texels_.layers.size()) {}

GLuint Texture::objectFor(GLenum target, bool mipmaps, const gl::Capabilities& driver, const Location& where) {
  Uploaded& uploaded = uploaded_[target];
  if (!uploaded.object) {
    checkLimits(target, driver, where);
    uploaded = {upload(target, mipmaps), mipmaps};
    if (shape() != TextureSource::Shape::Layers) texels_.layers.clear();
  }
  assert(uploaded.hasMipmaps == mipmaps);
  return uploaded.object.get();
}

void Texture::replace(const Image& layer) {
  const auto [internal, layout, type] = uploadFormatOf(texels_);
  const Uploaded& uploaded = uploaded_.at(GL_TEXTURE_2D);
  GL(glBindTexture, GL_TEXTURE_2D, uploaded.object.get());
  GL(glTexSubImage2D, GL_TEXTURE_2D, 0, 0, 0, extent_[0], extent_[1], layout, type, layer.bytes.get());
  if (uploaded.hasMipmaps) GL(glGenerateMipmap, GL_TEXTURE_2D);
}

void Texture::checkLimits(GLenum target, const gl::Capabilities& driver, const Location& where) const {
  const int side = target == GL_TEXTURE_3D         ? driver.volumeSize
                   : target == GL_TEXTURE_CUBE_MAP ? driver.cubeSize
                                                   : driver.textureSize;
  driver.requireAtMost(std::max(extent_[0], extent_[1]), side, "the texture's longer side", where);
  driver.requireAtMost(extent_[2], target == GL_TEXTURE_3D ? side : driver.arrayLayers, "the number of layers", where);
}

// Not glTexStorage: mipmaps are added only when a sampler asks for them.
gl::Texture Texture::upload(GLenum target, bool mipmaps) const {
  const auto [internal, layout, type] = uploadFormatOf(texels_);
  const auto [width, height, depth] = extent_;
  gl::Texture object = gl::Texture::create();
  GL(glBindTexture, target, object.get());
  // With the default filter, the driver would set memory aside for mipmaps. Sampler objects give the real one.
  GL(glTexParameteri, target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  const bool layered = shape() == TextureSource::Shape::Layers;
  if (layered) GL(glTexImage3D, target, 0, internal, width, height, depth, 0, layout, type, nullptr);
  for (int index = 0; const Image& layer : texels_.layers) {
    if (layered) {
      GL(glTexSubImage3D, target, 0, 0, 0, index, width, height, 1, layout, type, layer.bytes.get());
    } else {
      const GLenum face = target == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + index : target;
      GL(glTexImage2D, face, 0, internal, width, height, 0, layout, type, layer.bytes.get());
    }
    ++index;
  }
  // Before the swizzle, after which ANGLE would never sample them.
  if (mipmaps) GL(glGenerateMipmap, target);
  const auto swizzle = swizzleOf(format().channels);
  for (int channel = 0; channel < 4; ++channel)
    GL(glTexParameteri, target, GL_TEXTURE_SWIZZLE_R + channel, swizzle[channel]);
  gl::throwIfError("uploading a texture");
  return object;
}

}  // namespace glshot
