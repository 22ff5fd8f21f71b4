#include "media/read_ahead.h"

namespace glshot {

ReadAhead::ReadAhead(Playback playback, FrameReader::Options options, std::function<Image(Image)> finish)
    : playback_(std::move(playback)),
      options_(options),
      finish_(std::move(finish)),
      thread_([this](const std::stop_token& stop) { serve(stop); }) {}

void ReadAhead::expect(int64_t frame) {
  if (std::exchange(expected_, frame) == frame) return;
  const std::scoped_lock lock(mutex_);
  task_ = decltype(task_)([this, frame](FrameReader& reader) { return finish_(reader.read(frame)); });
  result_ = task_.get_future();
  asked_.notify_one();
}

Image ReadAhead::take(int64_t frame) {
  expect(frame);
  expected_.reset();
  return result_.get();
}

void ReadAhead::serve(const std::stop_token& stop) {
  const std::unique_ptr<FrameReader> reader = makeFrameReader(playback_, options_);
  for (std::unique_lock lock(mutex_); asked_.wait(lock, stop, [&] { return task_.valid(); }); lock.lock()) {
    auto task = std::move(task_);
    lock.unlock();
    task(*reader);
  }
}

}  // namespace glshot
