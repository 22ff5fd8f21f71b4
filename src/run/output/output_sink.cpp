#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>

#include "base/atomic_file.h"
#include "base/hash.h"
#include "compare/visibility.h"
#include "image/animation_writer.h"
#include "media/video.h"
#include "run/output/sink.h"
#include "run/output/sound_pass.h"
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

void warnOfInvisible(const SinkContext& context, Delivery& delivery) {
  if (!context.options.output.fromTarget.empty()) return;
  delivery.result.warnings.push_back(
      warning(Location::ofFile(context.job.label),
              "{} holds colour but is wholly transparent; write an alpha of 1, set \"opaque\": true or pass --opaque",
              context.variant.sizes[delivery.frame.sizeIndex].name.at(delivery.frame.number)));
}

bool isFinishedImage(const Path& path, const std::string& fingerprint) {
  return readTags(path)[kFingerprintTag] == fingerprint && isIntact(path);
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
    EncodeOptions encoding{format_, output.quality, output.compression, tags, delivery.threads};
    encoding.isData = !output.fromTarget.empty();
    return encoding;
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
        const bool isFinished = isFinishedImage(pathOf(size, frame), fingerprint(size, frame));
        if (isFinished) kept.push_back({.sizeIndex = size, .frame = frame, .isOutput = true, .wasKept = true});
        return isFinished;
      });
    }
    return kept;
  }

  void process(Delivery& delivery) override {
    if (isInvisible(delivery.frame.image)) warnOfInvisible(context_, delivery);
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
    if (isInvisible(delivery.frame.image)) warnOfInvisible(context_, delivery);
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

// Puts all frames of each size into one file.
template <typename Writer>
class MovieSink : public Sink {
 public:
  explicit MovieSink(const SinkContext& context) : context_(context), writers_(context.variant.sizes.size()) {}

  std::vector<PictureResult> prepare(RenderRequest& request) override {
    request.type = sampleTypeFor(context_.job, context_.options.output.bits);
    const uint64_t digest = digestOfScene(context_);
    std::vector<PictureResult> kept;
    for (size_t size = 0; size < writers_.size(); ++size) {
      const SizePlan& sizePlan = context_.variant.sizes[size];
      if (sizePlan.frames.count == 0) continue;
      const std::string fingerprint = fingerprintOf(digest, sizePlan.size, sizePlan.frames);
      if (context_.options.output.resume && isFinished(sizePlan, fingerprint)) {
        kept.push_back({.sizeIndex = size, .isOutput = true, .wasKept = true});
        request.frames[size].clear();
      } else {
        writers_[size] = open(sizePlan, fingerprint);
      }
    }
    return kept;
  }

  void commit(Delivery& delivery) override {
    Writer& writer = *writers_[delivery.frame.sizeIndex];
    add(delivery, writer);
    visibility_.add(delivery.frame.image);
    if (delivery.frame.number + 1 < context_.variant.sizes[delivery.frame.sizeIndex].frames.end()) return;
    writer.finish();
    if (visibility_.isInvisible()) warnOfInvisible(context_, delivery);
    delivery.result.isOutput = true;
  }

 protected:
  [[nodiscard]] virtual bool isFinished(const SizePlan& plan, const std::string& fingerprint) const = 0;
  virtual std::unique_ptr<Writer> open(const SizePlan& plan, const std::string& fingerprint) = 0;
  virtual void add(const Delivery& delivery, Writer& writer) = 0;

  const SinkContext& context_;

 private:
  std::vector<std::unique_ptr<Writer>> writers_;  // by size
  Visibility visibility_;
};

class VideoSink : public MovieSink<VideoWriter> {
 public:
  using MovieSink::MovieSink;

  void process(Delivery& delivery) override {
    if (!hasAlpha()) showOverBlack(delivery.frame.image);
  }

 private:
  [[nodiscard]] bool hasAlpha() const { return context_.job.destination.format == "webm" && !context_.scene.opaque; }

  [[nodiscard]] VideoSettings settingsFor(const SizePlan& plan, const std::string& fingerprint) const {
    return {plan.path.at(0), context_.job.destination.format,
            plan.size,       context_.scene.timeline.fps,
            fingerprint,     plan.frames.count,
            hasAlpha(),      sound_};
  }

  [[nodiscard]] bool isFinished(const SizePlan& plan, const std::string& fingerprint) const override {
    return isFinishedVideo(settingsFor(plan, fingerprint));
  }

  std::unique_ptr<VideoWriter> open(const SizePlan& plan, const std::string& fingerprint) override {
    const Scene& scene = context_.scene;
    if (scene.audio) sound_ = soundtrackOf(*scene.audio, scene.timeline.secondsAt(plan.frames.first));
    if (scene.soundPass && !sound_) sound_ = drawSoundPass(context_, drawnSound_.emplace());
    return std::make_unique<VideoWriter>(settingsFor(plan, fingerprint));
  }

  void add(const Delivery& delivery, VideoWriter& video) override { video.add(delivery.frame.image); }

  std::optional<TemporaryFile> drawnSound_;
  std::optional<Soundtrack> sound_;
};

class AnimationSink : public MovieSink<AnimationWriter> {
 public:
  using MovieSink::MovieSink;

  void process(Delivery& delivery) override {
    constexpr double kFastestInBrowsers = 1000.0 / 11;
    if (context_.scene.timeline.fps > kFastestInBrowsers) {
      delivery.result.warnings.push_back(
          warning(Location::ofFile(context_.job.label),
                  "browsers play an animation of over 90 frames a second slowly; lower --fps, or write a video"));
    }
    const EncodeOptions encoding{.format = format_,
                                 .compression = context_.options.output.compression,
                                 .threads = delivery.threads,
                                 .alwaysHasAlpha = !context_.scene.opaque};
    encodeImage(delivery.frame.image, encoding, [&](std::string_view bytes) { delivery.encoded += bytes; });
  }

 private:
  [[nodiscard]] bool isFinished(const SizePlan& plan, const std::string& fingerprint) const override {
    return isFinishedImage(plan.path.at(0), fingerprint);
  }

  std::unique_ptr<AnimationWriter> open(const SizePlan& plan, const std::string& fingerprint) override {
    requireEncodable(plan.size, format_);
    return std::make_unique<AnimationWriter>(AnimationWriter::Settings{plan.path.at(0),
                                                                       format_,
                                                                       plan.size,
                                                                       plan.frames.count,
                                                                       context_.scene.timeline.fps,
                                                                       {{kFingerprintTag, fingerprint}}});
  }

  void add(const Delivery& delivery, AnimationWriter& animation) override { animation.add(delivery.encoded); }

  ImageFormat format_ = imageFormatNamed(context_.job.destination.format).value();
};

}  // namespace

std::unique_ptr<Sink> makeOutputSink(const SinkContext& context) {
  const Destination& destination = context.job.destination;
  if (isVideoFormat(destination.format)) return std::make_unique<VideoSink>(context);
  if (destination.isVideo() && context.scene.timeline.frames > 1) return std::make_unique<AnimationSink>(context);
  if (destination.kind == Destination::Kind::Stream) return std::make_unique<StreamSink>(context);
  return std::make_unique<FileSink>(context);
}

}  // namespace glshot
