#pragma once

#include <map>
#include <optional>
#include <unordered_map>

#include "render/draw/evaluate.h"
#include "render/draw/loop_probe.h"

namespace glshot {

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
