#pragma once

#include <sys/mman.h>

#include <atomic>
#include <memory>
#include <new>

#include "base/clock.h"

namespace glshot {

// A worker's signs of life. They lie in memory shared with the parent, which so needs no message to apply --timeout.
class Heartbeat {
 public:
  struct Unmap {
    void operator()(Heartbeat* heartbeat) const { munmap(heartbeat, sizeof(Heartbeat)); }
  };
  using Shared = std::unique_ptr<Heartbeat, Unmap>;

  static Shared makeShared() {
    void* memory = mmap(nullptr, sizeof(Heartbeat), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc();
    return Shared(new (memory) Heartbeat);
  }

  // Starts the time allowed afresh.
  void beat() { mark(false); }
  // Until the next beat, time does not count against --timeout: the worker waits for others.
  void rest() { mark(true); }
  [[nodiscard]] bool isResting() const { return isResting_; }
  [[nodiscard]] double secondsSilent() const { return secondsSince(lastSign_); }

  void beginTask() {
    ++tasksBegun_;
    beat();
  }
  [[nodiscard]] size_t tasksBegun() const { return tasksBegun_; }

 private:
  // The time comes first, so that a long rest is never seen as a long beat.
  void mark(bool isResting) {
    lastSign_ = Clock::now();
    isResting_ = isResting;
  }

  std::atomic<Clock::time_point> lastSign_ = Clock::now();
  std::atomic<bool> isResting_ = true;
  std::atomic<size_t> tasksBegun_ = 0;
};

}  // namespace glshot
