#pragma once

#include <cstdint>
#include <vector>

namespace glshot {

// When each frame of a clip is shown. The first starts at 0.
struct FrameTimes {
  std::vector<double> starts;
  double seconds = 0;  // the end of the last
  double rate = 0;     // frames a second that show all of it; for a steady clip, its own

  static FrameTimes steady(size_t frames, double rate);

  // From the times that a file holds: the start of each frame and then the end, ascending and counted from the first.
  // Containers round them to a `tick` and cameras jitter, which would show some frames twice and skip others. So times
  // that all lie within `slack` seconds of one rate's are moved onto it. `statedRate` is 0 if there is none.
  static FrameTimes measured(std::vector<double> edges, double tick, double slack, double statedRate);

  // The frame that is current. The first stays before the clip, and the last after it.
  [[nodiscard]] int64_t frameAt(double time) const;
};

// Rounding can leave a time just short of the moment that it is meant to be.
constexpr double kClipTimeSlack = 1e-6;

}  // namespace glshot
