#include "run/plan/shares.h"

#include <algorithm>

namespace glshot {
namespace {

// Another worker costs a driver start and a compile.
constexpr int kLeastFramesOfPiece = 32;
// One worker fills all CPUs with frames larger than this, in less memory than several would take.
constexpr int64_t kSmallFramePixels = int64_t{512} * 512;

// The first parts take the remainder, so shard 0 is never the empty one.
int64_t boundary(int64_t total, int64_t part, int64_t parts) {
  return total / parts * part + std::min(part, total % parts);
}

int unitsOf(const Series& series, const Job& job) { return job.destination.isVideo() ? 1 : series.frames.count; }

int64_t countUnits(std::span<const PlannedJob> jobs) {
  int64_t units = 0;
  for (const auto& [job, plan] : jobs) {
    for (const Take& take : plan.takes) {
      for (const Series& series : take.series) units += unitsOf(series, job);
    }
  }
  return units;
}

std::vector<Take> splitBySize(const Take& take) {
  std::vector<Take> pieces(take.series.size(), take);
  for (size_t piece = 0; piece < pieces.size(); ++piece) {
    for (size_t size = 0; size < pieces.size(); ++size) {
      if (size != piece) pieces[piece].series[size].frames.count = 0;
    }
  }
  return pieces;
}

std::vector<Take> splitByFrames(const Take& take, int count) {
  std::vector<Take> pieces(count, take);
  for (int piece = 0; piece < count; ++piece) {
    for (Series& series : pieces[piece].series) {
      const int begin = boundary(series.frames.count, piece, count);
      const int end = boundary(series.frames.count, piece + 1, count);
      series.frames = {series.frames.first + begin, end - begin};
    }
  }
  return pieces;
}

bool isEmpty(const Take& take) { return countFrames(take) == 0; }

}  // namespace

int64_t countFrames(const Take& take) {
  int64_t frames = 0;
  for (const Series& series : take.series) frames += series.frames.count;
  return frames;
}

void keepShard(std::span<PlannedJob> jobs, Shard shard) {
  const int64_t total = countUnits(jobs);
  const int64_t begin = boundary(total, shard.index, shard.count);
  const int64_t end = boundary(total, shard.index + 1, shard.count);
  int64_t passed = 0;
  for (auto& [job, plan] : jobs) {
    for (Take& take : plan.takes) {
      for (Series& series : take.series) {
        const int units = unitsOf(series, job);
        const int from = std::clamp<int64_t>(begin - passed, 0, units);
        const int to = std::clamp<int64_t>(end - passed, 0, units);
        if (to - from < units) series.frames = {series.frames.first + from, to - from};
        passed += units;
      }
    }
    std::erase_if(plan.takes, isEmpty);
  }
}

std::vector<Take> splitTake(const Take& take, const Destination& destination, int workers, bool isAlone) {
  std::vector<Take> pieces{take};
  const bool isSmall =
      std::ranges::all_of(take.series, [](const Series& series) { return series.size.area() <= kSmallFramePixels; });
  if (destination.kind == Destination::Kind::Stream) {
    pieces = splitBySize(take);  // so that the frames of one size lie together
  } else if (take.framesAreIndependent && !destination.isVideo() && (isSmall || !isAlone)) {
    const int64_t worthwhile = countFrames(take) / std::ssize(take.series) / kLeastFramesOfPiece;
    pieces = splitByFrames(take, std::clamp<int64_t>(worthwhile, 1, workers));
  }
  std::erase_if(pieces, isEmpty);
  return pieces;
}

}  // namespace glshot
