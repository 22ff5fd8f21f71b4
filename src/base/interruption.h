#pragma once

// Ctrl-C and its like end a run by unwinding it, so that workers are killed and unfinished files removed.
namespace glshot {

// Not a std::exception, so that nothing takes it for one input's failure. main() ends the program with the signal.
struct Interrupted {
  int signal = 0;
};

// While one lives, SIGINT, SIGTERM and SIGHUP are noted instead of ending the process. A second signal does end it.
class InterruptionGuard {
 public:
  InterruptionGuard();
  InterruptionGuard(const InterruptionGuard&) = delete;
  InterruptionGuard& operator=(const InterruptionGuard&) = delete;
  ~InterruptionGuard();

  // Becomes readable on a signal.
  [[nodiscard]] static int descriptor();
  // For a forked child, which must die of these signals.
  static void restoreSignals();
};

void throwIfInterrupted();

}  // namespace glshot
