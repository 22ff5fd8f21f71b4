#include "media/clip.h"

#include <algorithm>
#include <climits>
#include <cmath>

#include "base/hash.h"
#include "base/lru_cache.h"
#include "base/numbered.h"
#include "image/orientation.h"
#include "media/ffmpeg.h"
#include "media/sound.h"
#include "media/video_reader.h"

namespace glshot {
namespace {

namespace fs = std::filesystem;

// Ascending. Only a name that the pattern would spell just so counts.
std::vector<int> numbersOf(const Numbered& pattern) {
  const size_t nameStart = pattern.before.rfind('/') + 1;
  const std::string folder = pattern.before.substr(0, nameStart);
  std::vector<int> numbers;
  std::error_code missing;
  for (fs::directory_iterator file(folder + ".", missing), end; file != end; file.increment(missing)) {
    const std::string path = folder + file->path().filename().string();
    const long number = path.starts_with(pattern.before) ? std::atol(&path[pattern.before.size()]) : -1;
    if (number >= 0 && number < INT_MAX && pattern.at(static_cast<int>(number)) == path)
      numbers.push_back(static_cast<int>(number));
  }
  std::ranges::sort(numbers);
  return numbers;
}

SharedClip openNumbered(const Path& name, const Numbered& pattern, double rate, InputFiles& files) {
  const std::vector<int> numbers = numbersOf(pattern);
  auto clip = std::make_shared<MediaClip>();
  // --watch must also see an image that is added at either end.
  if (numbers.empty() || numbers.front() > 0) files.note(pattern.at(numbers.empty() ? 0 : numbers.front() - 1));
  files.note(pattern.at(numbers.empty() ? 1 : numbers.back() + 1));
  if (numbers.empty()) throw cannotReadClip(name, fmt::format("no file has a name such as \"{}\"", pattern.at(1)));
  for (int expected = numbers.front(); const int number : numbers) {
    files.note(clip->files.emplace_back(pattern.at(expected)));
    if (number == expected++) continue;
    throw cannotReadClip(name, fmt::format("\"{}\" is missing: the numbers go from {} to {}, with a gap",
                                           clip->files.back().string(), numbers.front(), numbers.back()));
  }
  clip->name = name;
  clip->size = decodeImageSize(readFile(clip->files.front(), limits::kImageFileBytes), clip->files.front());
  clip->times = FrameTimes::steady(numbers.size(), rate);
  return clip;
}

bool fillFromAnimation(MediaClip& clip) {
  const std::shared_ptr<const StoredFrames> animation = findAnimation(clip.files.front(), clip.name);
  if (!animation) return false;
  std::vector<double> edges{0};
  for (const StoredFrame& frame : animation->frames) edges.push_back(edges.back() + frame.seconds);
  clip.times = FrameTimes::measured(std::move(edges), animation->tick, animation->tick / 2, 0);
  clip.size = uprightSize(animation->size, animation->orientation);
  clip.content = animation;
  return true;
}

void fillFromProbe(MediaClip& clip) {
  Probe found = probe(clip.files.front(), clip.name);
  clip.soundStream = found.soundStream;
  if (found.video) {
    clip.size = found.video->size;
    clip.times = std::move(found.video->times);
    clip.content = std::move(*found.video);
    return;
  }
  const SoundSamples& samples = clip.content.emplace<SoundSamples>(decodeSound(clip, found.soundSeconds));
  clip.size = kSoundTextureSize;
  clip.times.seconds = static_cast<double>(samples.count) / SoundSamples::kRate;
}

// ffprobe takes longer than most scenes do, and a suite of filters shares its clips.
SharedClip probedOnce(const std::shared_ptr<MediaClip>& clip) {
  constexpr size_t kClipsKept = 16;
  static std::mutex mutex;
  static LruCache<SharedClip> probed(kClipsKept);
  std::string key = clip->identity();
  if (const std::scoped_lock lock(mutex); const SharedClip* known = probed.find(key)) return *known;
  fillFromProbe(*clip);
  const std::scoped_lock lock(mutex);
  return probed.insert(std::move(key), clip, 1);
}

SharedClip openFile(const Path& path, InputFiles& files, const Location& namedAt) {
  files.note(path);
  requireFile(path, namedAt);
  auto clip = std::make_shared<MediaClip>();
  clip->name = path;
  clip->files = {path};
  if (std::error_code unknown; !fs::is_regular_file(path, unknown)) {
    TemporaryFile& copy = clip->copyOfPipe.emplace();
    copy.write(files.defer(path, limits::kImageFileBytes, namedAt)->bytes());
    clip->files = {copy.path()};
  }
  clip->stamp = stampOf(clip->files.front());
  if (fillFromAnimation(*clip)) return clip;
  // MP3 has no signature, and may start with padding.
  const std::string start = FileParts(clip->files.front()).read(0, kSignatureBytes);
  const bool isPaddedMp3 = lowerCaseExtension(path) == ".mp3" && start.starts_with('\0');
  return isPaddedMp3 || isVideoOrSound(start) ? probedOnce(clip) : nullptr;
}

class NumberedReader : public FrameReader {
 public:
  NumberedReader(const MediaClip& clip, ColorHandling colors) : clip_(clip), colors_(colors) {}

  Image read(int64_t frame) override {
    const Path& file = clip_.files.at(frame);
    Image image = decodeImage(readFile(file, limits::kImageFileBytes), file, {}, limits::kTexturePixels, colors_);
    if (image.size == clip_.size) return image;
    throw badInput(Location::ofFile(file), "\"{}\" is {}x{}, but the first image is {}x{}; all must have one size",
                   file.string(), image.size.width, image.size.height, clip_.size.width, clip_.size.height);
  }

 private:
  const MediaClip& clip_;
  ColorHandling colors_;
};

class AnimatedImageReader : public FrameReader {
 public:
  AnimatedImageReader(const MediaClip& clip, ColorHandling colors)
      : animation_(std::get<std::shared_ptr<const StoredFrames>>(clip.content), clip.files.front(), clip.name, colors) {
  }

  Image read(int64_t frame) override { return animation_.read(frame); }

 private:
  AnimationReader animation_;
};

}  // namespace

std::string MediaClip::identity() const {
  return fmt::format("{} {} {} {} {:?}", stamp.device, stamp.inode, stamp.bytes, stamp.changedNanoseconds,
                     name.string());
}

uint64_t MediaClip::digest() const {
  std::call_once(digested_, [this] {
    for (const Path& path : files) {
      const FileParts file(path);
      for (size_t at = 0; at < file.size(); at += limits::kMebibyte)
        digest_ = hashBytes(file.read(at, limits::kMebibyte), digest_);
    }
  });
  return digest_;
}

SharedClip openClip(const Path& path, double numberedRate, InputFiles& files, const Location& namedAt) try {
  const Numbered pattern = Numbered::fromPattern(path);
  if (pattern.digits > 0 && isGone(path)) return openNumbered(path, pattern, numberedRate, files);
  return openFile(path, files, namedAt);
} catch (const Error& error) {
  Diagnostics placed = error.diagnostics();
  if (namedAt.file) placed.front().place = namedAt.place();
  throw Error(std::move(placed));
}

double Playback::secondsAt(double sceneSeconds) const {
  const double seconds = start + sceneSeconds;
  const double length = clip->times.seconds;
  if (!loop || seconds < 0) return std::min(seconds, length);
  return std::max(0.0, std::fmod(seconds + kClipTimeSlack, length) - kClipTimeSlack);
}

int64_t Playback::frameAt(double sceneSeconds) const {
  constexpr double kFarthestSample = 1e18;
  if (!clip->isSound()) return clip->times.frameAt(secondsAt(sceneSeconds));
  return std::llround(std::clamp((start + sceneSeconds) * SoundSamples::kRate, 0.0, kFarthestSample));
}

std::unique_ptr<FrameReader> makeFrameReader(const Playback& playback, FrameReader::Options options) {
  const MediaClip& clip = *playback.clip;
  if (clip.isSound()) return makeSoundReader(playback);
  if (clip.isNumbered()) return std::make_unique<NumberedReader>(clip, options.colors);
  if (std::holds_alternative<VideoStream>(clip.content)) return makeVideoReader(clip, options);
  return std::make_unique<AnimatedImageReader>(clip, options.colors);
}

}  // namespace glshot
