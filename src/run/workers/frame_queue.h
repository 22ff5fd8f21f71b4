#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "run/output/sink.h"

namespace glshot {

// Carries frames through a sink on threads of its own, so that drawing goes on meanwhile. What it holds is bounded.
class FrameQueue {
 public:
  using Done = std::function<void(PictureResult)>;

  // `done` is called one at a time, in the order of push().
  FrameQueue(Sink& sink, int threads, size_t frames, Done done);
  // Lets the frames that were pushed go through.
  ~FrameQueue();

  // Waits for room for the next frame. Both throw what the sink has thrown.
  void push(Frame frame);
  void finish();

 private:
  void work();
  void carry(Delivery& delivery, size_t turn);

  Sink& sink_;
  int threads_;
  size_t frames_;
  Done done_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Delivery> waiting_;
  size_t pushed_ = 0;
  size_t started_ = 0;
  size_t committed_ = 0;
  size_t bytesHeld_ = 0;
  bool closed_ = false;
  std::exception_ptr failure_;
  std::vector<std::jthread> carriers_;
};

}  // namespace glshot
