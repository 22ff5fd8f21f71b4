#include "media/video.h"

#include <endian.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <system_error>
#include <vector>

#include "base/limits.h"
#include "image/encode.h"

namespace glshot {
namespace {

using Arguments = std::vector<std::string>;

// GIF counts in hundredths of a second, and browsers show a frame of one hundredth for ten.
constexpr double kFastestGif = 50;
constexpr std::string_view kSealStart = "glshot ";
constexpr size_t kMostSealBytes = 64;
constexpr size_t kMostMessageBytes = 2000;

void append(Arguments& arguments, const Arguments& more) {
  arguments.insert(arguments.end(), more.begin(), more.end());
}

Arguments codecArguments(const VideoSettings& settings) {
  // A palette for each frame, since one for the whole would hold every frame in memory.
  if (settings.format == "gif") {
    return {"-vf", "format=rgb24,split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1", "-gifflags",
            "0"};
  }
  // Left alone, ffmpeg converts by BT.601 and says nothing, and players then assume BT.709.
  std::string filters = "scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd,format=yuv420p";
  Arguments arguments{"-colorspace", "bt709",        "-color_primaries", "bt709",
                      "-color_trc",  "iec61966-2-1", "-color_range",     "tv"};
  // x264's bytes depend on its number of threads.
  append(arguments, {"-threads", "4"});
  if (settings.format == "webm") {
    append(arguments, {"-c:v", "libvpx-vp9", "-crf", "24", "-b:v", "0", "-cpu-used", "4", "-row-mt", "1"});
  } else {
    // Browsers play only 4:2:0, which H.264 cannot hold at an odd size. The last row or column is repeated.
    const int right = settings.size.width % 2;
    const int bottom = settings.size.height % 2;
    if (right + bottom > 0) {
      filters =
          fmt::format("pad=iw+{0}:ih+{1},fillborders=right={0}:bottom={1}:mode=smear,{2}", right, bottom, filters);
    }
    append(arguments, {"-c:v", "libx264", "-crf", "18", "-preset", "veryfast", "-movflags", "+faststart"});
  }
  append(arguments, {"-vf", filters});
  return arguments;
}

double rateInFile(const VideoSettings& settings) {
  return settings.format == "gif" ? std::min(settings.fps, kFastestGif) : settings.fps;
}

Arguments ffmpegArguments(const VideoSettings& settings, const Path& output) {
  Arguments arguments{"ffmpeg", "-nostdin", "-loglevel", "error", "-xerror", "-y"};
  append(arguments, {"-f", "rawvideo", "-pixel_format", "rgb0", "-framerate", fmt::format("{}", rateInFile(settings)),
                     "-video_size", fmt::format("{}x{}", settings.size.width, settings.size.height), "-i", "pipe:0"});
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

std::string lastBytesOf(int descriptor, size_t most) {
  const off_t size = std::max<off_t>(lseek(descriptor, 0, SEEK_END), 0);
  std::string bytes(std::min<size_t>(size, most), '\0');
  bytes.resize(std::max<ssize_t>(pread(descriptor, bytes.data(), bytes.size(), size - bytes.size()), 0));
  return bytes;
}

}  // namespace

VideoWriter::VideoWriter(VideoSettings settings)
    : settings_(std::move(settings)),
      file_(settings_.path),
      messages_(checked(memfd_create("ffmpeg", MFD_CLOEXEC), "memfd_create")) {
  const Location where = Location::ofFile(settings_.path);
  if (file_.temporaryPath().empty()) throw environmentFailure(where, "cannot write a video to a pipe or a device");
  std::array<int, 2> ends{};
  checked(pipe2(ends.data(), O_CLOEXEC), "pipe");
  const Descriptor input(ends[0]);
  frames_ = Descriptor(ends[1]);
  fcntl(frames_.get(), F_SETPIPE_SZ, static_cast<int>(limits::kMebibyte));  // fewer waits; the default works too
  try {
    ffmpeg_.emplace(Child::run(ffmpegArguments(settings_, file_.temporaryPath()), input.get(), messages_.get()));
  } catch (const std::system_error& error) {
    throw environmentFailure(where, "cannot run ffmpeg, which writes videos: {}; install it (apt install ffmpeg)",
                             error.code().message());
  }
}

void VideoWriter::add(const Image& frame) {
  // Where the file's rate is lower, a frame is dropped unless the file's next one falls within it.
  constexpr double kRounding = 1e-6;
  if (framesWritten_ + kRounding >= ++framesGiven_ * (rateInFile(settings_) / settings_.fps)) return;
  ++framesWritten_;
  encodeImage(frame, {ImageFormat::Raw}, [&](std::string_view bytes) {
    if (!writeAll(frames_.get(), bytes)) awaitFfmpeg(false);
  });
}

void VideoWriter::awaitFfmpeg(bool tookAllFrames) {
  frames_ = Descriptor();
  const Ending ending = ffmpeg_ ? ffmpeg_->wait() : Ending();
  std::string messages = lastBytesOf(messages_.get(), kMostMessageBytes);
  messages.erase(messages.find_last_not_of('\n') + 1);
  // ffmpeg can report a failed write and still exit with 0.
  const bool complained = messages.find("Error") != std::string::npos;
  if (tookAllFrames && ending.succeeded() && !complained && stampOf(file_.temporaryPath()).bytes > 0) return;
  throw environmentFailure(Location::ofFile(settings_.path), "ffmpeg did not write the video: it {}{}{}",
                           ending.describe(), messages.empty() ? "" : "\n", messages);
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
