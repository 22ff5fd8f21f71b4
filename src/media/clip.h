#pragma once

#include <memory>
#include <mutex>
#include <variant>

#include "base/input_files.h"
#include "base/temporary_file.h"
#include "image/animation.h"
#include "media/probe.h"

// Pictures that change with time: videos, animated images, numbered images, and sound as Shadertoy shows it.
namespace glshot {

struct NumberedImages {};

// A whole sound file, decoded to one channel of floats in a temporary file.
struct SoundSamples {
  static constexpr int kRate = 44100;

  TemporaryFile file;
  int64_t count = 0;
};

// What is known of a clip before any of it is shown. Thread-safe.
struct MediaClip {
  Path name;
  std::vector<Path> files;                  // several only for numbered images
  FileStamp stamp;                          // of the first, when the clip was opened
  std::optional<TemporaryFile> copyOfPipe;  // which `files` then leads to
  std::variant<NumberedImages, VideoStream, std::shared_ptr<const StoredFrames>, SoundSamples> content;
  Size size;
  FrameTimes times;  // a sound has only its length
  std::optional<int> soundStream;

  [[nodiscard]] bool isNumbered() const { return std::holds_alternative<NumberedImages>(content); }
  [[nodiscard]] bool isSound() const { return std::holds_alternative<SoundSamples>(content); }
  // Differs for each file, and for each state of one.
  [[nodiscard]] std::string identity() const;
  // Of the files' bytes, which are never in memory whole.
  [[nodiscard]] uint64_t digest() const;

 private:
  mutable std::once_flag digested_;
  mutable uint64_t digest_ = 0;
};

using SharedClip = std::shared_ptr<const MediaClip>;

// Null for a still image, and for what is nothing that glshot knows. `path` may be a pattern, such as in/%04d.png,
// whose images are shown at `numberedRate`. Bad input if the clip is damaged, as far as shows without decoding it.
SharedClip openClip(const Path& path, double numberedRate, InputFiles& files, const Location& namedAt = {});

// A clip on a scene's time line.
struct Playback {
  SharedClip clip;
  double start = 0;  // the clip's seconds at the scene's time 0
  bool loop = true;

  // The clip's own time, which is negative until it starts.
  [[nodiscard]] double secondsAt(double sceneSeconds) const;
  // What FrameReader::read takes. A sound's frames are its samples, counted on through every loop.
  [[nodiscard]] int64_t frameAt(double sceneSeconds) const;
};

// Gives any frame of a clip, and the one after the last soonest. One thread makes, uses and destroys it.
class FrameReader {
 public:
  struct Options {
    ColorHandling colors;
    bool bottomUp = false;  // a wish: some readers can fill either order for free
  };

  virtual ~FrameReader() = default;
  virtual Image read(int64_t frame) = 0;
};

// `playback` must outlive the reader.
std::unique_ptr<FrameReader> makeFrameReader(const Playback& playback, FrameReader::Options options);

}  // namespace glshot
