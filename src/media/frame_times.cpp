#include "media/frame_times.h"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <numeric>
#include <optional>

namespace glshot {
namespace {

// Past this, a rate that fits is that of the container's clock, not of the pictures.
constexpr double kHighestRate = 240.5;

// Frames may be missing, but no two may share a place. The end is often a guess, and need not fit.
std::optional<FrameTimes> fitted(const std::vector<double>& edges, double rate, double slack) {
  if (!(rate > 0 && rate < kHighestRate)) return std::nullopt;
  FrameTimes times{.rate = rate};
  for (size_t frame = 0; frame + 1 < edges.size(); ++frame) {
    const double start = std::round(edges[frame] * rate) / rate;
    if (std::abs(start - edges[frame]) > std::min(slack, 0.25 / rate) + kClipTimeSlack) return std::nullopt;
    if (frame > 0 && start <= times.starts.back()) return std::nullopt;
    times.starts.push_back(start);
  }
  const double end = std::round(edges.back() * rate) / rate;
  times.seconds =
      std::max(std::abs(end - edges.back()) < 3 * slack ? end : edges.back(), times.starts.back() + 1 / rate);
  return times;
}

// The rate that the frames have on average, counting those that are missing.
double averageRate(const std::vector<double>& edges) {
  std::vector<double> lengths(edges.size() - 1);
  std::transform(edges.begin() + 1, edges.end(), edges.begin(), lengths.begin(), std::minus());
  if (lengths.size() > 1) lengths.pop_back();
  std::ranges::sort(lengths);
  double places = 0;
  for (const double length : lengths) places += std::round(length / lengths[(lengths.size() - 1) / 2]);
  return places / edges[lengths.size()];
}

// The lowest rate that has a frame at each edge.
double exactRate(const std::vector<double>& edges, double tick) {
  int64_t ticks = 0;
  for (const double edge : edges) ticks = std::gcd(ticks, std::llround(edge / tick));
  return 1 / (static_cast<double>(ticks) * tick);
}

}  // namespace

FrameTimes FrameTimes::steady(size_t frames, double rate) {
  FrameTimes times{std::vector<double>(frames), static_cast<double>(frames) / rate, rate};
  for (size_t frame = 0; frame < frames; ++frame) times.starts[frame] = static_cast<double>(frame) / rate;
  return times;
}

FrameTimes FrameTimes::measured(std::vector<double> edges, double tick, double slack, double statedRate) {
  assert(edges.size() > 1 && edges.front() == 0);
  constexpr double kScreenRate = 60;
  const double exact = exactRate(edges, tick);
  const double average = averageRate(edges);
  const double ntsc = std::round(average * 1.001) * 1000 / 1001;
  // A stated rate that is far too high fits as well, by showing each frame several times.
  const double likely = statedRate < 1.1 * average ? statedRate : 0;
  for (const double rate : {likely, exact <= kScreenRate ? exact : 0, std::round(average), ntsc, average, statedRate}) {
    if (std::optional<FrameTimes> times = fitted(edges, rate, slack)) return *times;
  }
  const double seconds = edges.back();
  edges.pop_back();
  const double rate = exact < kHighestRate                          ? exact
                      : statedRate > 0 && statedRate < kHighestRate ? statedRate
                                                                    : kScreenRate;
  return {std::move(edges), seconds, rate};
}

int64_t FrameTimes::frameAt(double time) const {
  return std::max<int64_t>(std::ranges::upper_bound(starts, time + kClipTimeSlack) - starts.begin() - 1, 0);
}

}  // namespace glshot
