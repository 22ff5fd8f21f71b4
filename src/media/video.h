#pragma once

#include <optional>
#include <string>

#include "base/atomic_file.h"
#include "image/image.h"
#include "media/soundtrack.h"

namespace glshot {

struct VideoSettings {
  Path path;
  std::string format;  // mp4, mov, webm or gif
  Size size;
  double fps = 60;
  std::string fingerprint;
  int frames = 1;
  bool hasAlpha = false;            // which only WebM can hold
  std::optional<Soundtrack> sound;  // which GIF cannot
};

// Feeds frames to an ffmpeg child. The file appears whole or not at all. A failure is Status::Environment.
class VideoWriter {
 public:
  // ffmpeg dies with the calling thread.
  explicit VideoWriter(VideoSettings settings);

  // 8-bit RGBA, whose alpha is ignored unless the video has one.
  void add(const Image& frame);
  void finish();

 private:
  void awaitFfmpeg(bool tookAllFrames);

  VideoSettings settings_;
  AtomicFile file_;
  Descriptor frames_;
  std::optional<Ffmpeg> ffmpeg_;
  int framesGiven_ = 0;
  int framesWritten_ = 0;
};

// Whether a VideoWriter with the same fingerprint finished the file, and it has not been damaged since.
bool isFinishedVideo(const VideoSettings& settings);

// Whether any VideoWriter finished the file.
bool isSealedVideo(const Path& path);

// Multiplies the colours of an 8-bit RGBA image by its alpha.
void showOverBlack(Image& image);

}  // namespace glshot
