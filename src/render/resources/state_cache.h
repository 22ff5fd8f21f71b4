#pragma once

#include <optional>
#include <vector>

#include "gpu/gl/call.h"
#include "scene/scene.h"

namespace glshot {

struct Program;

// A draw's state as GL is to have it: rectangles are those of the surface in use, which may be one tile.
struct RasterState : DrawState {
  bool blending = false;
};

// Knows what a context's state is, so that each draw can state all of it and GL is told only the changes.
class StateCache {
 public:
  void apply(const RasterState& state);
  void use(const Program& program);
  void bindVertexArray(GLuint array);
  void bindTexture(size_t unit, GLenum target, GLuint texture, GLuint sampler);

  // Leaves nothing on that would affect a clear or a copy, and forgets the bindings, which such work changes.
  void release();

 private:
  void applyBlend(const RasterState& state);
  void applyDepthAndStencil(const RasterState& state);

  RasterState state_;  // GL's defaults are the same
  const Program* program_ = nullptr;
  bool sizesPoints_ = false;
  int clipDistances_ = 0;
  GLuint vertexArray_ = 0;
  std::vector<std::pair<GLuint, GLuint>> units_;  // texture and sampler
};

}  // namespace glshot
