#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>

#include "base/atomic_file.h"
#include "base/hash.h"
#include "image/encode.h"
#include "media/video.h"
#include "run/output/sink.h"
#include "scene/digest.h"

namespace glshot {
namespace {

constexpr const char* kFingerprintTag = "glshot:fingerprint";

// Of everything that decides a file's content but its size and frames, and of nothing else.
uint64_t digestOfScene(const SinkContext& context) {
  // A new field stops this compiling, until it is known whether it changes a file.
  const auto& [path, format, quality, bits, compression, fromTarget, resume] = context.options.output;
  return hashBytes(
      fmt::format("{} {} {} {} {} {} {:?}", GLSHOT_VERSION, context.options.device, context.job.destination.format,
                  quality, bits, static_cast<int>(compression), fromTarget),
      digestOfPictures(context.scene));
}

// What --resume knows a finished file by. A video's range is all its frames, and a picture's is its own.
std::string fingerprintOf(uint64_t sceneDigest, Size size, FrameRange frames) {
  const std::string picture = fmt::format("{}x{} {} {}", size.width, size.height, frames.first, frames.count);
  return fmt::format("{:016x}", hashBytes(picture, sceneDigest));
}

SampleType sampleTypeFor(const Job& job, int bits) {
  const std::optional<ImageFormat> format = imageFormatNamed(job.destination.format);
  if (format == ImageFormat::Hdr || format == ImageFormat::Exr) return SampleType::F32;
  if (bits == 8) return SampleType::U8;
  if (format == ImageFormat::Png) return SampleType::U16;
  throw badInput({}, "--bits 16 is for PNG, and {} holds 8 bits", job.destination.format);
}

// What files and streams share.
class ImageSink : public Sink {
 public:
  explicit ImageSink(const SinkContext& context)
      : context_(context),
        format_(imageFormatNamed(context.job.destination.format).value_or(ImageFormat::Png)),
        digest_(digestOfScene(context)) {}

  std::vector<PictureResult> prepare(RenderRequest& request) override {
    request.type = sampleTypeFor(context_.job, context_.options.output.bits);
    for (const SizePlan& sizePlan : context_.variant.sizes) requireEncodable(sizePlan.size, format_);
    return {};
  }

 protected:
  [[nodiscard]] std::string fingerprint(size_t sizeIndex, int frame) const {
    return fingerprintOf(digest_, context_.variant.sizes[sizeIndex].size, {frame, 1});
  }

  [[nodiscard]] EncodeOptions encodingOf(const Delivery& delivery) const {
    const OutputOptions& output = context_.options.output;
    const Tags tags{{kFingerprintTag, fingerprint(delivery.frame.sizeIndex, delivery.frame.number)}};
    return {format_, output.quality, output.compression, tags, delivery.threads};
  }

  void warnIfInvisible(Delivery& delivery) const {
    if (!context_.options.output.fromTarget.empty() || !isInvisible(delivery.frame.image)) return;
    delivery.result.warnings.push_back(
        warning(Location::ofFile(context_.job.label),
                "{} holds colour but is wholly transparent; write an alpha of 1, set \"opaque\": true or pass --opaque",
                context_.variant.sizes[delivery.frame.sizeIndex].name.at(delivery.frame.number)));
  }

  const SinkContext& context_;
  ImageFormat format_;

 private:
  uint64_t digest_;
};

class FileSink : public ImageSink {
 public:
  using ImageSink::ImageSink;

  std::vector<PictureResult> prepare(RenderRequest& request) override {
    std::vector<PictureResult> kept = ImageSink::prepare(request);
    if (!context_.options.output.resume) return kept;
    for (size_t size = 0; size < request.frames.size(); ++size) {
      std::erase_if(request.frames[size], [&](int frame) {
        const Path path = pathOf(size, frame);
        const bool isFinished = readTags(path)[kFingerprintTag] == fingerprint(size, frame) && isIntact(path);
        if (isFinished) kept.push_back({.sizeIndex = size, .frame = frame, .isOutput = true, .wasKept = true});
        return isFinished;
      });
    }
    return kept;
  }

  void process(Delivery& delivery) override {
    warnIfInvisible(delivery);
    writeImage(pathOf(delivery.frame.sizeIndex, delivery.frame.number), delivery.frame.image, encodingOf(delivery));
    delivery.result.isOutput = true;
  }

 private:
  [[nodiscard]] Path pathOf(size_t sizeIndex, int frame) const {
    return context_.variant.sizes[sizeIndex].path.at(frame);
  }
};

class StreamSink : public ImageSink {
 public:
  explicit StreamSink(const SinkContext& context) : ImageSink(context) {
    if (const std::string& path = context.job.destination.stem.before; path != "-") device_.emplace(path);
  }

  void process(Delivery& delivery) override {
    warnIfInvisible(delivery);
    if (format_ == ImageFormat::Raw) return;  // there is nothing to work out ahead of its turn
    encodeImage(delivery.frame.image, encodingOf(delivery), [&](std::string_view bytes) { delivery.encoded += bytes; });
  }

  void commit(Delivery& delivery) override {
    if (format_ != ImageFormat::Raw) return write(delivery.encoded);
    encodeImage(delivery.frame.image, {ImageFormat::Raw}, [&](std::string_view bytes) { write(bytes); });
  }

 private:
  void write(std::string_view bytes) {
    if (device_) return device_->write(bytes);
    if (writeAll(STDOUT_FILENO, bytes)) return;
    if (errno == EPIPE) {  // the parent sees how its worker ended, and ends the run the same way
      std::signal(SIGPIPE, SIG_DFL);
      std::raise(SIGPIPE);
    }
    throw environmentFailure({}, "cannot write to standard output: {}", std::strerror(errno));
  }

  std::optional<AtomicFile> device_;
};

class VideoSink : public Sink {
 public:
  explicit VideoSink(const SinkContext& context) : context_(context), videos_(context.variant.sizes.size()) {}

  std::vector<PictureResult> prepare(RenderRequest& request) override {
    request.type = sampleTypeFor(context_.job, context_.options.output.bits);
    const uint64_t digest = digestOfScene(context_);
    std::vector<PictureResult> kept;
    for (size_t size = 0; size < videos_.size(); ++size) {
      const SizePlan& sizePlan = context_.variant.sizes[size];
      if (sizePlan.frames.count == 0) continue;
      VideoSettings settings{sizePlan.path.at(0), context_.job.destination.format, sizePlan.size,
                             context_.scene.timeline.fps, fingerprintOf(digest, sizePlan.size, sizePlan.frames)};
      if (context_.options.output.resume && isFinishedVideo(settings)) {
        kept.push_back({.sizeIndex = size, .isOutput = true, .wasKept = true});
        request.frames[size].clear();
      } else {
        videos_[size] = std::make_unique<VideoWriter>(std::move(settings));
      }
    }
    return kept;
  }

  void process(Delivery& delivery) override { showOverBlack(delivery.frame.image); }

  void commit(Delivery& delivery) override {
    VideoWriter& video = *videos_[delivery.frame.sizeIndex];
    video.add(delivery.frame.image);
    if (delivery.frame.number + 1 < context_.variant.sizes[delivery.frame.sizeIndex].frames.end()) return;
    video.finish();
    delivery.result.isOutput = true;
  }

 private:
  const SinkContext& context_;
  std::vector<std::unique_ptr<VideoWriter>> videos_;  // by size
};

}  // namespace

std::unique_ptr<Sink> makeOutputSink(const SinkContext& context) {
  const Destination& destination = context.job.destination;
  if (destination.isVideo()) return std::make_unique<VideoSink>(context);
  if (destination.kind == Destination::Kind::Stream) return std::make_unique<StreamSink>(context);
  return std::make_unique<FileSink>(context);
}

}  // namespace glshot
