#include "render/draw/channel_buffer.h"

#include <bit>
#include <utility>

#include "gpu/gl/buffers.h"

namespace glshot {

ChannelBuffer::ChannelBuffer(const ProgramSource& source, std::shared_ptr<const ChannelPlan> plan, Size surface)
    : source_(&source), plan_(std::move(plan)), grid_(plan_->gridFor(surface)), counts_(plan_->parts.size()) {}

void ChannelBuffer::bind() {
  if (!buffer_) {
    std::vector<uint32_t> words(plan_->wordsFor(grid_));
    words[channel::kProbeTurnsWord] = 2;
    buffer_ = gl::makeBuffer(bytes(), words.data(), GL_DYNAMIC_READ);
  }
  GL(glBindBufferBase, GL_SHADER_STORAGE_BUFFER, kChannelBinding, buffer_.get());
}

void ChannelBuffer::edit(const std::function<void(std::span<uint32_t>)>& use) {
  GL(glFinish);  // see Quirk::MappingSkipsWait
  GL(glMemoryBarrier, GL_BUFFER_UPDATE_BARRIER_BIT);
  gl::editBuffer(buffer_, bytes(), [&](void* content) {
    use({static_cast<uint32_t*>(content), plan_->wordsFor(grid_)});
  });
}

void ChannelBuffer::completeTrace(const std::function<void(const std::array<int, 3>&)>& drawAgain) {
  // Each round runs every step. This many take a few seconds, and a record that needs more is cut short.
  constexpr int64_t kMostStepsRun = 400'000'000;
  const int first = tracedFragments_;
  int64_t rounds = 0;
  edit([&](std::span<uint32_t> words) {
    tracedFragments_ = static_cast<int>(words[channel::kFragmentCountWord]);
    const int64_t steps = int64_t{std::exchange(words[channel::kMostStepsWord], 0)} * (tracedFragments_ - first);
    rounds =
        std::min<int64_t>(std::exchange(words[channel::kRoundsWord], 0), kMostStepsRun / std::max<int64_t>(steps, 1));
    words[channel::kRepeatCountWord] = 0;
  });
  for (int round = 1; round < rounds && tracedFragments_ > first; ++round)
    drawAgain({round, first, tracedFragments_ - first});
}

void ChannelBuffer::read(Observations& observations) {
  if (!buffer_) return;
  uint32_t spentStages = 0;
  edit([&](std::span<uint32_t> words) {
    spentStages = words[channel::kSpentStagesWord];
    std::ranges::move(takeFindings(*plan_, grid_, words), std::back_inserter(observations.findings));
    takeFlags(*plan_, words, counts_);
    if (plan_->inspection.debug) observations.debugged.push_back({plan_, grid_, {words.begin(), words.end()}});
  });
  // A check of loops has a finding of its own for this.
  if (spentStages == 0 || plan_->inspection.checks.has(FindingKind::Loop)) return;
  const auto stage = static_cast<Stage>(std::countr_zero(spentStages));
  throw environmentFailure(source_->find(stage)->where,
                           "the {} shader's loops ran past 65,535 iterations, where llvmpipe cuts them short, so the "
                           "picture would be wrong. All loops of an invocation share that budget; --sanitize names the "
                           "longest. Use fewer iterations, spread the work over passes or frames, or draw on a GPU "
                           "(--device gpu)",
                           nameOf(stage));
}

}  // namespace glshot
