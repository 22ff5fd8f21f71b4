#pragma once

#include <condition_variable>
#include <future>
#include <thread>

#include "media/clip.h"

namespace glshot {

// Reads a clip on a thread of its own, one frame ahead of its user. One thread uses it at a time.
class ReadAhead {
 public:
  // `finish` is done to each frame, on that thread.
  ReadAhead(Playback playback, FrameReader::Options options, std::function<Image(Image)> finish = std::identity());

  // Starts on the frame that will be taken next.
  void expect(int64_t frame);
  // Throws what the reader throws.
  Image take(int64_t frame);

 private:
  void serve(const std::stop_token& stop);

  Playback playback_;
  FrameReader::Options options_;
  std::function<Image(Image)> finish_;
  std::optional<int64_t> expected_;
  std::future<Image> result_;

  std::mutex mutex_;
  std::condition_variable_any asked_;
  std::packaged_task<Image(FrameReader&)> task_;
  std::jthread thread_;  // last, so that it has ended before the others go
};

}  // namespace glshot
