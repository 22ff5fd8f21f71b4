#pragma once

#include <optional>
#include <string>
#include <vector>

#include "image/color_profile.h"
#include "media/frame_times.h"
#include "media/yuv.h"

// What a video or sound file holds, found by one pass of ffprobe over its packets.
namespace glshot {

struct VideoStream {
  int index = 0;
  Size size;            // as it is shown: upright, and with square pixels
  std::string decoder;  // where ffmpeg's own would drop the alpha
  std::string pixelFormat;
  YuvCoding coding;
  ColorCodes colors;

  std::string timeBase;  // "1/30000"
  double tick = 0;       // the same, in seconds
  // Of each frame in the order of showing, in ticks. Empty if the file has none, so that frames can only be counted.
  std::vector<int64_t> stamps;
  std::vector<int64_t> keyStamps;  // of the frames at which decoding can start
  double firstSeconds = 0;         // the first frame's time in the file
  FrameTimes times;
};

struct Probe {
  std::optional<VideoStream> video;  // not a song's cover
  std::optional<int> soundStream;
  double soundSeconds = 0;  // as the file states them, or ffprobe guesses
};

// Whether a file that starts so is one for probe. It takes no other program to tell.
bool isVideoOrSound(std::string_view start);
constexpr size_t kSignatureBytes = 512;

// Bad input if the file is cut short or its container is damaged. `name` is for messages.
Probe probe(const Path& file, const Path& name);

}  // namespace glshot
