#pragma once

#include "media/clip.h"

namespace glshot {

// Takes frames from an ffmpeg child, which names each one's time, so that no frame can be taken for another.
std::unique_ptr<FrameReader> makeVideoReader(const MediaClip& clip, FrameReader::Options options);

}  // namespace glshot
