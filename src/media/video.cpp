#include "media/video.h"

#include <endian.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "image/codecs/bytes.h"
#include "image/encode.h"
#include "media/yuv.h"

namespace glshot {
namespace {

// GIF counts in hundredths of a second, and browsers show a frame of one hundredth for ten.
constexpr double kFastestGif = 50;
constexpr std::string_view kSealStart = "glshot ";
constexpr size_t kMostSealBytes = 64;

Arguments codecArguments(const VideoSettings& settings) {
  // A palette for each frame, since one for the whole would hold every frame in memory.
  if (settings.format == "gif") {
    return {"-vf", "format=rgb24,split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1", "-gifflags",
            "0"};
  }
  // Without tags, players guess the colours. ffmpeg 7.1 and later take them from the frames alone.
  Arguments arguments{"-vf", "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv"};
  // x264's bytes depend on its number of threads.
  append(arguments, {"-threads", "4"});
  if (settings.sound) append(arguments, {"-c:a", settings.format == "webm" ? "libopus" : "aac", "-b:a", "192k"});
  if (settings.format == "webm") {
    append(arguments, {"-c:v", "libvpx-vp9", "-crf", "24", "-b:v", "0", "-cpu-used", "4", "-row-mt", "1"});
  } else {
    append(arguments, {"-c:v", "libx264", "-crf", "18", "-preset", "veryfast", "-movflags", "+faststart"});
    // Threads that share a frame, no B-frames and a short look ahead keep few frames in memory. Chroma lies amid its
    // four pixels.
    append(arguments, {"-x264-params", "sliced-threads=1:bframes=0:sync-lookahead=0:rc-lookahead=2:chromaloc=1"});
  }
  return arguments;
}

// Browsers play only 4:2:0, which H.264 cannot hold at an odd size.
Size sizeInFile(const VideoSettings& settings) {
  const auto [width, height] = settings.size;
  if (settings.format == "gif" || settings.format == "webm") return settings.size;
  return {width + width % 2, height + height % 2};
}

double rateInFile(const VideoSettings& settings) {
  return settings.format == "gif" ? std::min(settings.fps, kFastestGif) : settings.fps;
}

Arguments ffmpegArguments(const VideoSettings& settings, const Path& output) {
  Arguments arguments{"ffmpeg", "-nostdin", "-loglevel", "repeat+error", "-y"};
  if (!settings.sound) arguments.emplace_back("-xerror");  // or one stray packet of the sound would end it
  const Size size = sizeInFile(settings);
  append(arguments, {"-thread_queue_size", "1", "-f", "rawvideo", "-pixel_format",
                     settings.format == "gif" ? "rgb0"
                     : settings.hasAlpha      ? "yuva420p"
                                              : "yuv420p"});
  append(arguments, {"-framerate", fmt::format("{}", rateInFile(settings)), "-video_size",
                     fmt::format("{}x{}", size.width, size.height), "-i", "pipe:0"});
  if (settings.sound) append(arguments, soundtrackArguments(*settings.sound, settings.frames / settings.fps));
  append(arguments, codecArguments(settings));
  // With "file:", no name is taken for an option or a protocol.
  append(arguments, {"-fflags", "+bitexact", "-f", settings.format, "file:" + output.string()});
  return arguments;
}

// The file's last bytes: the fingerprint and the checksum of all before, in the element that each container has for
// players to pass over.
std::string sealOf(const VideoSettings& settings, uint32_t checksum) {
  const std::string text = fmt::format("{}{} {:08x}", kSealStart, settings.fingerprint, checksum);
  const auto length = static_cast<char>(text.size());
  if (settings.format == "gif") return std::string{'\x21', '\xFE', length} + text + std::string{'\0', ';'};
  if (settings.format == "webm") return std::string{'\xEC', static_cast<char>(0x80 + length)} + text;
  return std::string{'\0', '\0', '\0', static_cast<char>(length + 8)} + "free" + text;
}

// All of a WebM file lies inside its Segment element, whose eight bytes of length must cover the seal too.
bool lengthenSegment(int video, size_t bytes) {
  constexpr std::string_view kSegment = "\x18\x53\x80\x67";
  std::string head(128, '\0');
  uint64_t length = 0;
  if (pread(video, head.data(), head.size(), 0) < 0 || head.find(kSegment) == std::string::npos) return false;
  const auto at = static_cast<off_t>(head.find(kSegment) + kSegment.size());
  if (pread(video, &length, sizeof length, at) < 0) return false;
  length = htobe64(be64toh(length) + bytes);
  return pwrite(video, &length, sizeof length, at) > 0;
}

bool appendSeal(const Path& path, const VideoSettings& settings) {
  Descriptor video(open(path.c_str(), O_RDWR | O_CLOEXEC));
  if (settings.format == "webm" && !lengthenSegment(video.get(), sealOf(settings, 0).size())) return false;
  const off_t fromEnd = settings.format == "gif" ? -1 : 0;  // a GIF's closing byte must stay last
  const off_t start = lseek(video.get(), fromEnd, SEEK_END);
  return start >= 0 && writeAll(video.get(), sealOf(settings, FileParts(path).checksum(start))) &&
         close(video.release()) == 0;
}

}  // namespace

VideoWriter::VideoWriter(VideoSettings settings) : settings_(std::move(settings)), file_(settings_.path) {
  if (file_.temporaryPath().empty())
    throw environmentFailure(Location::ofFile(settings_.path), "cannot write a video to a pipe or a device");
  Pipe frames;
  ffmpeg_.emplace(ffmpegArguments(settings_, file_.temporaryPath()), Ffmpeg::Descriptors{frames.reading.get()},
                  settings_.path);
  frames_ = std::move(frames.writing);
}

void VideoWriter::add(const Image& frame) {
  // Where the file's rate is lower, a frame is dropped unless the file's next one falls within it.
  constexpr double kRounding = 1e-6;
  if (framesWritten_ + kRounding >= ++framesGiven_ * (rateInFile(settings_) / settings_.fps)) return;
  ++framesWritten_;
  const auto write = [&](std::string_view bytes) {
    if (!writeAll(frames_.get(), bytes)) awaitFfmpeg(false);
  };
  if (settings_.format == "gif") return encodeImage(frame, {ImageFormat::Raw}, write);
  const Size size = sizeInFile(settings_);
  write(viewOf(rgbaToYuv420(frame, size, settings_.hasAlpha).get(),
               YuvLayout{.hasAlpha = settings_.hasAlpha}.frameBytes(size)));
}

void VideoWriter::awaitFfmpeg(bool tookAllFrames) {
  frames_ = Descriptor();
  const Ending ending = ffmpeg_.value().wait();
  const std::vector<std::string> messages = ffmpeg_.value().messages();
  if (settings_.sound) requireDecodedSound(messages, settings_.sound->name);
  // ffmpeg can report a failed write and still exit with 0.
  const bool complained = std::ranges::any_of(messages, [](const std::string& line) {
    return line.find("Error") != std::string::npos && !isDecodingError(line);
  });
  if (tookAllFrames && ending.succeeded() && !complained && stampOf(file_.temporaryPath()).bytes > 0) return;
  throw environmentFailure(Location::ofFile(settings_.path), "ffmpeg did not write the video: it {}{}",
                           ending.describe(), quotedMessages(messages));
}

void VideoWriter::finish() {
  awaitFfmpeg(true);
  if (!appendSeal(file_.temporaryPath(), settings_)) {
    throw environmentFailure(Location::ofFile(settings_.path), "cannot write the file: {}", std::strerror(errno));
  }
  file_.commit();
}

bool isFinishedVideo(const VideoSettings& settings) {
  const FileParts video(settings.path);
  const size_t sealBytes = sealOf(settings, 0).size();
  const std::string seal = video.last(sealBytes);
  return seal.find(settings.fingerprint) != std::string::npos &&
         seal == sealOf(settings, video.checksum(video.size() - seal.size()));
}

bool isSealedVideo(const Path& path) {
  return FileParts(path).last(kMostSealBytes).find(kSealStart) != std::string::npos;
}

void showOverBlack(Image& image) {
  if (isOpaque(image)) return;
  uint8_t* const end = image.bytes.get() + image.totalBytes();
  for (uint8_t* pixel = image.bytes.get(); pixel != end; pixel += 4) {
    for (int channel = 0; channel < 3; ++channel) pixel[channel] = (pixel[channel] * pixel[3] + 127) / 255;
  }
}

}  // namespace glshot
