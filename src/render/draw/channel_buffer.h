#pragma once

#include <functional>

#include "glsl/program.h"
#include "gpu/gl/handle.h"

namespace glshot {

// The buffer that one program reports through, and what it has told so far. See glsl/inspect/channel.h.
class ChannelBuffer {
 public:
  // `surface` is the size of the picture whose pixels are marked or mapped.
  ChannelBuffer(const ProgramSource& source, std::shared_ptr<const ChannelPlan> plan, Size surface);

  [[nodiscard]] const PixelGrid& grid() const { return grid_; }
  [[nodiscard]] size_t bytes() const { return plan_->wordsFor(grid_) * sizeof(uint32_t); }

  void bind();

  // After a traced draw, which writes to no surface: calls `drawAgain` with each further round's kRoundUniform.
  void completeTrace(const std::function<void(const std::array<int, 3>&)>& drawAgain);

  // After a frame, whose draws have finished. Throws if the driver has cut a loop short, which makes the picture wrong.
  void read(Observations& observations);

  // Of all frames so far.
  [[nodiscard]] Coverage coverage() const { return coverageOf(*plan_, counts_); }

 private:
  void edit(const std::function<void(std::span<uint32_t>)>& use);

  const ProgramSource* source_;
  std::shared_ptr<const ChannelPlan> plan_;
  PixelGrid grid_;
  gl::Buffer buffer_;
  int tracedFragments_ = 0;
  std::vector<int64_t> counts_;  // for each of the plan's parts
};

}  // namespace glshot
