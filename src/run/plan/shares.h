#pragma once

#include <span>
#include <vector>

#include "run/plan/job.h"
#include "run/plan/options.h"

// How a run's pictures are divided: among shards, then among a shard's workers.
namespace glshot {

// Narrows every variant to the shard's share, and drops those that have none. Shares are consecutive, so that a shard
// compiles few scenes and replays few frames. They differ by one picture at most; a video counts as one.
void keepShard(std::span<PlannedJob> jobs, Shard shard);

// The pieces of `variant` that may be drawn apart, in order. `isAlone`: the run has no other variant.
std::vector<VariantPlan> splitVariant(const VariantPlan& variant, const Destination& destination, int workers,
                                      bool isAlone);

int64_t countFrames(const VariantPlan& variant);

}  // namespace glshot
