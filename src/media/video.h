#pragma once

#include <optional>
#include <string>

#include "base/atomic_file.h"
#include "base/child.h"
#include "image/image.h"

namespace glshot {

struct VideoSettings {
  Path path;
  std::string format;  // mp4, mov, webm or gif
  Size size;
  double fps = 60;
  std::string fingerprint;
};

// Feeds frames to an ffmpeg child. The file appears whole or not at all. A failure is Status::Environment.
class VideoWriter {
 public:
  // ffmpeg dies with the calling thread.
  explicit VideoWriter(VideoSettings settings);

  // 8-bit RGBA, whose alpha is ignored.
  void add(const Image& frame);
  void finish();

 private:
  void awaitFfmpeg(bool tookAllFrames);

  VideoSettings settings_;
  AtomicFile file_;
  Descriptor messages_;
  Descriptor frames_;
  std::optional<Child> ffmpeg_;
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
