#pragma once

#include <map>

#include "gpu/gl/capabilities.h"
#include "render/resources/program.h"
#include "render/resources/state_cache.h"

namespace glshot {

// What one GL context keeps from scene to scene. Made and destroyed on its thread.
class Context {
 public:
  explicit Context(bool isSoftware);

  GLuint samplerFor(const Sampling& sampling);
  // A colour mask for one of a pass's targets, which needs ES 3.2 or an extension.
  void requireMaskOfEachTarget(const Location& where) const;
  void maskTarget(int location, const ColorMask& mask) const;
  void setPatchSize(int vertices) const;
  // glGetError need not tell of a reset, and the picture is whatever the memory holds.
  void throwIfReset() const;

  const bool software;
  const gl::Capabilities driver;
  ProgramCache programs{driver};
  StateCache state;

 private:
  PFNGLGETGRAPHICSRESETSTATUSPROC resetStatus_;  // null where the driver cannot tell
  std::map<Sampling, gl::Sampler> samplers_;
};

}  // namespace glshot
