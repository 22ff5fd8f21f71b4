#include "media/video_reader.h"

#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "base/lru_cache.h"
#include "base/parallel.h"
#include "media/ffmpeg.h"

namespace glshot {
namespace {

using RawFrame = std::shared_ptr<const uint8_t[]>;

// How a video's frames come through the pipe: as the decoder's planes where they are of a usual kind, else as RGBA.
class RawFormat {
 public:
  explicit RawFormat(const VideoStream& video) : video_(video), yuv_(YuvLayout::named(video.pixelFormat)) {}

  [[nodiscard]] size_t frameBytes() const {
    return yuv_ ? yuv_->frameBytes(video_.size) : video_.size.area() * 4 * bytesOf(rgbaType());
  }

  // The scaling does nothing unless pixels are not square, or the size changes on the way.
  [[nodiscard]] std::string filters() const {
    constexpr std::array kMatrices{"bt601", "bt709", "bt2020"};
    const std::string scale = fmt::format("scale={}:{}:flags=bicubic+accurate_rnd+full_chroma_int+bitexact",
                                          video_.size.width, video_.size.height);
    const std::string_view range = video_.coding.isFullRange ? "pc" : "tv";
    if (yuv_) return fmt::format("{0}:in_range={1}:out_range={1},format={2}", scale, range, video_.pixelFormat);
    return fmt::format("{}:in_color_matrix={},format={}", scale,
                       kMatrices.at(static_cast<size_t>(video_.coding.matrix)),
                       rgbaType() == SampleType::U8 ? "rgba" : "rgba64le");
  }

  [[nodiscard]] Image toImage(const RawFrame& raw, bool bottomUp) const {
    if (yuv_) return yuvToRgba(raw.get(), video_.size, *yuv_, video_.coding, bottomUp);
    Image image = Image::allocate(video_.size, 4, rgbaType());
    std::memcpy(image.bytes.get(), raw.get(), image.totalBytes());
    return image;
  }

 private:
  // Only formats of more than a byte a sample have a byte order in their name.
  [[nodiscard]] SampleType rgbaType() const {
    return video_.pixelFormat.ends_with("le") || video_.pixelFormat.ends_with("be") ? SampleType::U16 : SampleType::U8;
  }

  const VideoStream& video_;
  std::optional<YuvLayout> yuv_;
};

// Where a decoder starts, unless it is at the beginning.
struct Seek {
  int64_t keyStamp = 0;
  int64_t firstWanted = 0;
};

Arguments decoderArguments(const MediaClip& clip, const VideoStream& video, const std::optional<Seek>& seek) {
  constexpr int kMostThreads = 6;  // each holds frames
  // Left alone, a decoder patches damage up with parts of other frames.
  Arguments arguments{"ffmpeg",  "-nostdin",    "-loglevel",        "error",
                      "-xerror", "-err_detect", "crccheck+explode", "-copyts"};
  append(arguments, {"-threads", std::to_string(std::min(allowedCpus(), kMostThreads)), "-flags", "+bitexact"});
  if (!video.decoder.empty()) append(arguments, {"-c:v", video.decoder});
  std::string filters;
  if (seek) {
    const double seconds = static_cast<double>(seek->keyStamp) * video.tick + kClipTimeSlack;
    append(arguments, {"-seek_timestamp", "1", "-noaccurate_seek", "-ss", fmt::format("{:.6f}", seconds)});
    filters = fmt::format("trim=start_pts={},", seek->firstWanted);
  }
  append(arguments, inputArguments(clip.files.front()));
  // This prints the stamp of each frame that has the key.
  filters += "metadata=add:key=glshot:value=1,metadata=print:key=glshot:direct=1:file='pipe\\:3',";
  append(arguments, {"-map", fmt::format("0:{}", video.index), "-vf", filters + RawFormat(video).filters()});
  append(arguments,
         {"-fps_mode", "passthrough", "-enc_time_base", video.timeBase, "-threads", "1", "-filter_threads", "1"});
  append(arguments, {"-f", "rawvideo", "-avioflags", "direct", "pipe:1"});
  return arguments;
}

// One run of ffmpeg.
class Decoder {
 public:
  Decoder(const MediaClip& clip, const VideoStream& video, const std::optional<Seek>& seek)
      : Decoder(clip, video, seek, Pipe(), Pipe()) {}

  // Decodes up to the frame at `stamp`, or the last before it, since a packet need not hold a picture. Returns null
  // if the decoder has ended, or started after that frame.
  RawFrame advanceTo(int64_t stamp) {
    while (!heldStamp_ || *heldStamp_ < stamp) {
      if (!nextStamp_ && !readStamp()) return nullptr;
      if (*nextStamp_ > stamp) break;
      if (!readPixels()) return nullptr;
    }
    return held_;
  }

  [[nodiscard]] std::optional<int64_t> heldStamp() const { return heldStamp_; }

  // After advanceTo has given null.
  [[nodiscard]] Error failure(int64_t frame) {
    if (!hasEnded_) return cannotReadClip(name_, fmt::format("the file is damaged (frame {} is missing)", frame));
    return ffmpeg_.failureToRead(ffmpeg_.wait());
  }

 private:
  Decoder(const MediaClip& clip, const VideoStream& video, const std::optional<Seek>& seek, Pipe pixels, Pipe stamps)
      : name_(clip.name),
        frameBytes_(RawFormat(video).frameBytes()),
        countsFrames_(video.stamps.empty()),
        pixels_(std::move(pixels.reading)),
        stamps_(std::move(stamps.reading)),
        ffmpeg_(decoderArguments(clip, video, seek), {.output = pixels.writing.get(), .third = stamps.writing.get()},
                clip.name) {}

  bool readStamp() {
    while (const std::optional<std::string> line = stamps_.next()) {
      if (!line->starts_with("frame:")) continue;
      nextStamp_ = countsFrames_ ? heldStamp_.value_or(-1) + 1 : std::atoll(line->c_str() + line->find("pts:") + 4);
      return true;
    }
    hasEnded_ = true;
    return false;
  }

  bool readPixels() {
    held_.reset();
    ByteBlock bytes = allocateBuffer(frameBytes_);
    for (size_t filled = 0; filled < frameBytes_;) {
      const ssize_t got = TEMP_FAILURE_RETRY(read(pixels_.get(), &bytes[filled], frameBytes_ - filled));
      hasEnded_ = got <= 0;
      if (hasEnded_) return false;
      filled += got;
    }
    held_ = std::move(bytes);
    heldStamp_ = std::exchange(nextStamp_, std::nullopt);
    return true;
  }

  Path name_;
  size_t frameBytes_;
  bool countsFrames_;
  Descriptor pixels_;
  LineReader stamps_;
  Ffmpeg ffmpeg_;
  RawFrame held_;
  std::optional<int64_t> heldStamp_;
  std::optional<int64_t> nextStamp_;  // of a frame whose pixels are still in the pipe
  bool hasEnded_ = false;
};

// Starting ffmpeg costs as much as dozens of frames. This spares a short clip that loops, and a suite whose scenes all
// want the same frame.
class KeptFrames {
 public:
  static constexpr size_t kBytes = 48 * limits::kMebibyte;

  RawFrame find(const std::string& key) {
    const std::scoped_lock lock(mutex_);
    const RawFrame* found = frames_.find(key);
    return found != nullptr ? *found : nullptr;
  }
  void keep(std::string key, RawFrame frame, size_t bytes) {
    const std::scoped_lock lock(mutex_);
    frames_.insert(std::move(key), std::move(frame), bytes);
  }

 private:
  std::mutex mutex_;
  LruCache<RawFrame> frames_{kBytes};
};

class VideoReader : public FrameReader {
 public:
  VideoReader(const MediaClip& clip, Options options)
      : clip_(clip), video_(std::get<VideoStream>(clip.content)), format_(video_), options_(options) {}

  Image read(int64_t frame) override {
    static KeptFrames kept;
    const std::string key = clip_.identity() + std::to_string(frame);
    RawFrame raw = kept.find(key);
    if (!raw) {
      const bool isWorthKeeping = !decoder_ || format_.frameBytes() * clip_.times.starts.size() <= KeptFrames::kBytes;
      raw = decode(frame);
      if (isWorthKeeping) kept.keep(key, raw, format_.frameBytes());
    }
    Image image = format_.toImage(raw, options_.bottomUp);
    if (options_.colors.toSrgb) convertToSrgb(image, video_.colors);
    return image;
  }

 private:
  RawFrame decode(int64_t frame) {
    const int64_t stamp = video_.stamps.empty() ? frame : video_.stamps.at(frame);
    if (const std::optional<Seek> seek = seekFor(stamp); !decoder_ || decoder_->heldStamp() > stamp || isFarAhead(seek))
      start(seek);
    if (RawFrame raw = decoder_->advanceTo(stamp)) return raw;
    const Error failure = decoder_->failure(frame);
    if (!hasSought_ || failure.status() != Status::BadInput) throw Error(failure);
    // In some files a key frame is no clean start. Decoding from the beginning always gives the right frame.
    canSeek_ = false;
    start(std::nullopt);
    return decode(frame);
  }

  [[nodiscard]] std::optional<Seek> seekFor(int64_t stamp) const {
    if (!canSeek_ || video_.keyStamps.empty() || stamp == video_.stamps.front()) return std::nullopt;
    const auto later = std::ranges::upper_bound(video_.keyStamps, stamp);
    return later == video_.keyStamps.begin() ? std::nullopt : std::optional(Seek{*std::prev(later), stamp});
  }

  // Whether a new decoder would be there sooner.
  [[nodiscard]] bool isFarAhead(const std::optional<Seek>& seek) const {
    constexpr int64_t kPixelsOfAStart = 40'000'000;
    if (!seek) return false;
    const int64_t framesBetween = std::ranges::lower_bound(video_.stamps, seek->keyStamp) -
                                  std::ranges::upper_bound(video_.stamps, decoder_->heldStamp());
    return framesBetween * video_.size.area() > kPixelsOfAStart;
  }

  void start(const std::optional<Seek>& seek) {
    const FileStamp now = stampOf(clip_.files.front());
    if (now.inode != clip_.stamp.inode || now.bytes != clip_.stamp.bytes)
      throw cannotReadClip(clip_.name, "the file changed during the run; run it again");
    decoder_.reset();
    decoder_ = std::make_unique<Decoder>(clip_, video_, seek);
    hasSought_ = seek.has_value();
  }

  const MediaClip& clip_;
  const VideoStream& video_;
  RawFormat format_;
  Options options_;
  std::unique_ptr<Decoder> decoder_;
  bool hasSought_ = false;
  bool canSeek_ = true;
};

}  // namespace

std::unique_ptr<FrameReader> makeVideoReader(const MediaClip& clip, FrameReader::Options options) {
  return std::make_unique<VideoReader>(clip, options);
}

}  // namespace glshot
