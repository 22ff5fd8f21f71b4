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

int unitsOf(const SizePlan& sizePlan, const Job& job) { return job.destination.isVideo() ? 1 : sizePlan.frames.count; }

int64_t countUnits(std::span<const PlannedJob> jobs) {
  int64_t units = 0;
  for (const auto& [job, plan] : jobs) {
    for (const VariantPlan& variant : plan.variants) {
      for (const SizePlan& sizePlan : variant.sizes) units += unitsOf(sizePlan, job);
    }
  }
  return units;
}

std::vector<VariantPlan> splitBySize(const VariantPlan& variant) {
  std::vector<VariantPlan> pieces(variant.sizes.size(), variant);
  for (size_t piece = 0; piece < pieces.size(); ++piece) {
    for (size_t size = 0; size < pieces.size(); ++size) {
      if (size != piece) pieces[piece].sizes[size].frames.count = 0;
    }
  }
  return pieces;
}

std::vector<VariantPlan> splitByFrames(const VariantPlan& variant, int count) {
  std::vector<VariantPlan> pieces(count, variant);
  for (int piece = 0; piece < count; ++piece) {
    for (SizePlan& sizePlan : pieces[piece].sizes) {
      const int begin = boundary(sizePlan.frames.count, piece, count);
      const int end = boundary(sizePlan.frames.count, piece + 1, count);
      sizePlan.frames = {sizePlan.frames.first + begin, end - begin};
    }
  }
  return pieces;
}

bool isEmpty(const VariantPlan& variant) { return countFrames(variant) == 0; }

}  // namespace

int64_t countFrames(const VariantPlan& variant) {
  int64_t frames = 0;
  for (const SizePlan& sizePlan : variant.sizes) frames += sizePlan.frames.count;
  return frames;
}

void keepShard(std::span<PlannedJob> jobs, Shard shard) {
  const int64_t total = countUnits(jobs);
  const int64_t begin = boundary(total, shard.index, shard.count);
  const int64_t end = boundary(total, shard.index + 1, shard.count);
  int64_t passed = 0;
  for (auto& [job, plan] : jobs) {
    for (VariantPlan& variant : plan.variants) {
      for (SizePlan& sizePlan : variant.sizes) {
        const int units = unitsOf(sizePlan, job);
        const int from = std::clamp<int64_t>(begin - passed, 0, units);
        const int to = std::clamp<int64_t>(end - passed, 0, units);
        if (to - from < units) sizePlan.frames = {sizePlan.frames.first + from, to - from};
        passed += units;
      }
    }
    std::erase_if(plan.variants, isEmpty);
  }
}

std::vector<VariantPlan> splitVariant(const VariantPlan& variant, const Destination& destination, int workers,
                                      bool isAlone) {
  std::vector<VariantPlan> pieces{variant};
  const bool isSmall = std::ranges::all_of(
      variant.sizes, [](const SizePlan& sizePlan) { return sizePlan.size.area() <= kSmallFramePixels; });
  if (destination.kind == Destination::Kind::Stream) {
    pieces = splitBySize(variant);  // so that the frames of one size lie together
  } else if (variant.framesAreIndependent && !destination.isVideo() && (isSmall || !isAlone)) {
    const int64_t worthwhile = countFrames(variant) / std::ssize(variant.sizes) / kLeastFramesOfPiece;
    pieces = splitByFrames(variant, std::clamp<int64_t>(worthwhile, 1, workers));
  }
  std::erase_if(pieces, isEmpty);
  return pieces;
}

}  // namespace glshot
