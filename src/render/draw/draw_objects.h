#pragma once

#include <map>
#include <optional>
#include <unordered_map>

#include "render/draw/draw_site.h"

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

// The programs and vertex arrays of one workspace, each made once however many draws use it.
class DrawObjects {
 public:
  struct Linked {
    std::shared_ptr<Program> program;
    std::optional<LoopProbe> probe;
    std::optional<Error> failure;  // so that a bad shader is not compiled again for each of its draws
  };

  const Linked& programFor(const DrawSite& site);
  GLuint vertexArrayFor(const Program& program, const DrawSite& site);

  void throwIfLoopsWereCut() const;

 private:
  std::map<std::pair<const ProgramSource*, bool>, Linked> programs_;
  std::vector<const LoopProbe*> probes_;  // in the scene's order
  std::unordered_map<std::string, gl::VertexArray> vertexArrays_;
};

}  // namespace glshot
