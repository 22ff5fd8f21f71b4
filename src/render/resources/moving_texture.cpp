#include "render/resources/moving_texture.h"

namespace glshot {

MovingTexture::MovingTexture(const TextureSource& source, double seconds)
    : source_(source),
      playback_(source.playback.value()),
      reader_(playback_, {colorHandlingOf(source), source.flipY},
              [this](Image frame) { return prepare(std::move(frame)); }),
      shown_(playback_.frameAt(seconds)),
      texture_(firstTexels()) {}

Image MovingTexture::prepare(Image frame) {
  if (!format_) format_ = formatFor(source_, frame.type);
  return toLayer(std::move(frame), source_, *format_);
}

Texels MovingTexture::firstTexels() {
  Image layer = reader_.take(shown_);
  Texels texels = emptyTexels(source_, format_.value());
  texels.layers.push_back(std::move(layer));
  return texels;
}

void MovingTexture::show(double seconds, std::optional<double> nextSeconds) {
  if (!texture_.isSampled()) return;
  const int64_t frame = playback_.frameAt(seconds);
  const Image layer = frame != shown_ ? reader_.take(frame) : Image();
  shown_ = frame;
  if (nextSeconds && playback_.frameAt(*nextSeconds) != frame) reader_.expect(playback_.frameAt(*nextSeconds));
  if (layer.bytes) texture_.replace(layer);
}

}  // namespace glshot
