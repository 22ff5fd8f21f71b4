#include "image/animation.h"

#include <algorithm>
#include <cmath>

#include "image/codecs/png_chunks.h"
#include "image/convert.h"
#include "image/orientation.h"

namespace glshot {
namespace {

// Both have straight alpha.
template <typename Sample>
void blendPixel(const Sample* over, Sample* under) {
  constexpr float kFull = kFullSample<Sample>;
  if (over[3] == 0) return;
  if (over[3] == kFull) return static_cast<void>(std::copy_n(over, 4, under));
  const float kept = under[3] * (1 - over[3] / kFull);
  const float alpha = over[3] + kept;
  for (int c = 0; c < 3; ++c) under[c] = std::lround((1.0F * over[c] * over[3] + under[c] * kept) / alpha);
  under[3] = std::lround(alpha);
}

Rect partOn(const Image& canvas, const StoredFrame& frame) {
  return intersect(frame.area, {0, 0, canvas.size.width, canvas.size.height});
}

void place(const Image& picture, const StoredFrame& frame, Image& canvas) {
  const Rect part = partOn(canvas, frame);
  RowReader rows(picture, {4, canvas.type});
  withSample(canvas.type, [&]<typename Sample>(Sample) {
    for (int y = 0; y < part.height && part.width > 0; ++y) {
      const Sample* from = rows.read<Sample>(y);
      Sample* to = canvas.row<Sample>(part.y + y) + 4 * part.x;
      if (!frame.blends) std::copy_n(from, 4 * part.width, to);
      for (int x = 0; frame.blends && x < part.width; ++x) blendPixel(from + 4 * x, to + 4 * x);
    }
  });
}

void clear(const StoredFrame& frame, Image& canvas) {
  const Rect part = partOn(canvas, frame);
  for (int y = part.y; y < part.y + part.height && part.width > 0; ++y)
    std::fill_n(canvas.row(y) + canvas.pixelBytes() * part.x, canvas.pixelBytes() * part.width, 0);
}

}  // namespace

std::shared_ptr<const StoredFrames> findAnimation(const Path& path, const Path& name) {
  const std::string start = FileParts(path).read(0, 12);
  const bool isGif = start.starts_with("GIF8");
  const bool isPng = start.starts_with(kPngSignature);
  if (!isGif && !isPng && !start.ends_with("WEBP")) return nullptr;
  try {
    FileWindow file(path);
    StoredFrames animation = isGif ? findGifFrames(file) : isPng ? findPngFrames(file) : findWebpFrames(file);
    if (animation.frames.size() < 2) return nullptr;
    if (animation.size.area() == 0) throw damaged("its width or height is not positive");
    if (animation.size.area() > limits::kTexturePixels) throw pastPixelLimit(animation.size, limits::kTexturePixels);
    return std::make_shared<StoredFrames>(std::move(animation));
  } catch (const UnreadableImage& error) {
    // Damage that shows in a still too is left to be found there, with a scene's other mistakes.
    if (!ErrorList().attempt([&] { readImage(path); })) return nullptr;
    throw cannotReadImage(isGif ? "GIF" : isPng ? "PNG" : "WebP", name, {}, error.what());
  }
}

AnimationReader::AnimationReader(std::shared_ptr<const StoredFrames> animation, const Path& path, Path name,
                                 ColorHandling colors)
    : animation_(std::move(animation)), file_(path), name_(std::move(name)), colors_(colors) {}

Image AnimationReader::read(size_t index) {
  const auto needsNoEarlier = [&](const StoredFrame& frame) {
    return !frame.blends && frame.afterwards != StoredFrame::Afterwards::Restore &&
           frame.area == Rect{0, 0, animation_->size.width, animation_->size.height};
  };
  size_t start = index;
  while (start > 0 && start != next_ && !needsNoEarlier(animation_->frames[start])) --start;
  if (start != next_) canvas_ = {};
  try {
    for (next_ = start; next_ <= index; ++next_) drawNext();
  } catch (const UnreadableImage& error) {
    throw cannotReadImage("", name_, {}, error.what());
  }
  return turnUpright(toRgba(canvas_, canvas_.type), animation_->orientation);
}

void AnimationReader::drawNext() {
  const StoredFrame& frame = animation_->frames[next_];
  const std::string still = animation_->asStill(*animation_, frame, file_.at(frame.offset, frame.bytes));
  const Image picture = decodeImage(still, name_, {}, limits::kTexturePixels, colors_);
  if (!canvas_.bytes) {
    canvas_ = Image::allocate(animation_->size, 4, picture.type);
    std::fill_n(canvas_.bytes.get(), canvas_.totalBytes(), 0);
  } else if (const StoredFrame& last = animation_->frames[next_ - 1];
             last.afterwards == StoredFrame::Afterwards::Clear) {
    clear(last, canvas_);
  } else if (last.afterwards == StoredFrame::Afterwards::Restore) {
    canvas_ = std::move(before_);
  }
  if (frame.afterwards == StoredFrame::Afterwards::Restore) before_ = toRgba(canvas_, canvas_.type);
  place(picture, frame, canvas_);
}

}  // namespace glshot
