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
  void beat() { lastBeat_ = Clock::now(); }
  // Until the next beat, time does not count: the worker waits for others.
  void rest() { lastBeat_ = Clock::time_point::max(); }
  [[nodiscard]] double secondsSilent() const {
    const Clock::time_point last = lastBeat_;
    return last == Clock::time_point::max() ? 0 : secondsSince(last);
  }

  void beginTask() {
    ++tasksBegun_;
    beat();
  }
  [[nodiscard]] size_t tasksBegun() const { return tasksBegun_; }

 private:
  std::atomic<Clock::time_point> lastBeat_ = Clock::time_point::max();
  std::atomic<size_t> tasksBegun_ = 0;
};

}  // namespace glshot
