#include "render/draw/loop_probe.h"

#include <array>
#include <bit>

#include "gpu/gl/buffers.h"

namespace glshot {
namespace {

constexpr std::array<uint32_t, 2> kUnspent{2, 0};

}  // namespace

LoopProbe::LoopProbe(const ProgramSource& source)
    : source_(&source), buffer_(gl::makeBuffer(sizeof kUnspent, kUnspent.data(), GL_DYNAMIC_READ)) {}

void LoopProbe::bind() const { GL(glBindBufferBase, GL_SHADER_STORAGE_BUFFER, kLoopProbeBinding, buffer_.get()); }

void LoopProbe::throwIfSpent() const {
  // llvmpipe does not wait for a fragment shader's stores when a buffer is mapped.
  GL(glFinish);
  GL(glMemoryBarrier, GL_BUFFER_UPDATE_BARRIER_BIT);
  uint32_t stages = 0;
  gl::readBuffer(buffer_, sizeof(uint32_t), sizeof stages, &stages);
  if (stages == 0) return;
  const auto stage = static_cast<Stage>(std::countr_zero(stages));
  throw environmentFailure(source_->find(stage)->where,
                           "the {} shader's loops ran past 65,535 iterations, where llvmpipe cuts them short, so the "
                           "picture would be wrong. All loops "
                           "of an invocation share that budget. Use fewer iterations, spread the work over passes or "
                           "frames, or draw on a GPU (--device gpu)",
                           nameOf(stage));
}

}  // namespace glshot
