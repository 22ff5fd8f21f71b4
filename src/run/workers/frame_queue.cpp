#include "run/workers/frame_queue.h"

#include <algorithm>

#include "base/limits.h"

namespace glshot {
namespace {

constexpr size_t kBudgetBytes = 96 * limits::kMebibyte;

}  // namespace

FrameQueue::FrameQueue(Sink& sink, int threads, size_t frames, Done done)
    : sink_(sink), threads_(threads), frames_(frames), done_(std::move(done)) {}

FrameQueue::~FrameQueue() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  changed_.notify_all();
}

void FrameQueue::push(Frame frame) {
  const size_t bytes = std::max<size_t>(frame.image.totalBytes(), 1);
  // Where few frames can be under way at once, each spreads over several threads.
  const size_t atOnce = std::clamp<size_t>(kBudgetBytes / bytes, 1, std::min<size_t>(frames_, threads_));
  PictureResult result{.sizeIndex = frame.sizeIndex, .frame = frame.number};
  Delivery delivery{std::move(frame), static_cast<int>(threads_ / atOnce), {}, std::move(result)};
  if (frames_ == 1) return carry(delivery, 0);

  std::unique_lock lock(mutex_);
  waiting_.push_back(std::move(delivery));
  ++pushed_;
  bytesHeld_ += bytes;
  if (carriers_.size() < std::min(atOnce, pushed_ - committed_)) carriers_.emplace_back([this] { work(); });
  changed_.notify_all();
  changed_.wait(lock, [&] { return failure_ || (pushed_ - committed_ <= atOnce + 1 && bytesHeld_ <= kBudgetBytes); });
  if (failure_) std::rethrow_exception(failure_);
}

void FrameQueue::finish() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return failure_ || committed_ >= pushed_; });
  if (failure_) std::rethrow_exception(failure_);
}

void FrameQueue::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return failure_ || closed_ || !waiting_.empty(); });
    if (failure_ || waiting_.empty()) return;
    Delivery delivery = std::move(waiting_.front());
    waiting_.pop_front();
    const size_t turn = started_++;
    lock.unlock();
    std::exception_ptr thrown;
    try {
      carry(delivery, turn);
    } catch (...) {
      thrown = std::current_exception();
    }
    lock.lock();
    if (!thrown) continue;
    // Earlier frames go first, so that the failure reported is the earliest whatever the threads did.
    changed_.wait(lock, [&] { return failure_ || committed_ == turn; });
    if (!failure_) failure_ = thrown;
    changed_.notify_all();
  }
}

void FrameQueue::carry(Delivery& delivery, size_t turn) {
  const size_t bytes = std::max<size_t>(delivery.frame.image.totalBytes(), 1);
  sink_.process(delivery);
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return failure_ || committed_ == turn; });
  if (failure_) return;
  lock.unlock();
  sink_.commit(delivery);
  done_(std::move(delivery.result));
  delivery = {};
  lock.lock();
  ++committed_;
  bytesHeld_ -= std::min(bytes, bytesHeld_);
  changed_.notify_all();
}

}  // namespace glshot
