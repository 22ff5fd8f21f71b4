#pragma once

#include "media/clip.h"
#include "media/ffmpeg.h"

// The sound of a video that is being written.
namespace glshot {

struct Soundtrack {
  Path file;
  Path name;  // for messages
  int stream = 0;
  std::optional<double> origin;  // the time in the file that counts as 0; else that of its first sample
  double length = 0;             // after which it loops or is silent
  bool loops = false;
  double from = 0;  // where it is at the video's first frame; negative if it is yet to start
};

// The sound of a clip that has some, for a video that starts at `sceneSeconds`.
Soundtrack soundtrackOf(const Playback& playback, double sceneSeconds);

// What makes the track ffmpeg's second input, and exactly `seconds` of it an output stream.
Arguments soundtrackArguments(const Soundtrack& track, double seconds);

}  // namespace glshot
