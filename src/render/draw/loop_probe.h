#pragma once

#include "glsl/program.h"
#include "gpu/gl/handle.h"

namespace glshot {

// llvmpipe cuts loops short, without a word, once an invocation has run 65,535 iterations. A probed program says so
// through this buffer.
class LoopProbe {
 public:
  explicit LoopProbe(const ProgramSource& source);

  void bind() const;
  // Waits for the draws so far.
  void throwIfSpent() const;

 private:
  const ProgramSource* source_;
  gl::Buffer buffer_;
};

}  // namespace glshot
