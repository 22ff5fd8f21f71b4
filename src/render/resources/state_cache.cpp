#include "render/resources/state_cache.h"

#include "render/resources/gl_enums.h"
#include "render/resources/program.h"

namespace glshot {

void StateCache::apply(const RasterState& state) {
  applyBlend(state);
  applyDepthAndStencil(state);
  if (state.cull != state_.cull) {
    gl::setEnabled(GL_CULL_FACE, state.cull != Cull::None);
    GL(glCullFace, state.cull == Cull::Front ? GL_FRONT : GL_BACK);
  }
  if (state.frontFace != state_.frontFace) GL(glFrontFace, state.frontFace == FrontFace::Clockwise ? GL_CW : GL_CCW);
  if (const auto& area = state.viewport; area && area != state_.viewport)
    GL(glViewport, area->x, area->y, area->width, area->height);
  if (const auto& area = state.scissor; area != state_.scissor) {
    gl::setEnabled(GL_SCISSOR_TEST, area.has_value());
    if (area) GL(glScissor, area->x, area->y, area->width, area->height);
  }
  if (const auto& mask = state.colorMask; mask != state_.colorMask) GL(glColorMask, mask[0], mask[1], mask[2], mask[3]);
  if (state.lineWidth != state_.lineWidth) GL(glLineWidth, state.lineWidth);
  if (const auto& offset = state.polygonOffset; offset != state_.polygonOffset) {
    gl::setEnabled(GL_POLYGON_OFFSET_FILL, offset[0] != 0 || offset[1] != 0);
    GL(glPolygonOffset, offset[0], offset[1]);
  }
  state_ = state;
}

void StateCache::applyBlend(const RasterState& state) {
  if (state.blending != state_.blending) gl::setEnabled(GL_BLEND, state.blending);
  const Blend& blend = state.blend;
  if (blend == state_.blend) return;
  GL(glBlendFuncSeparate, toGl(blend.src), toGl(blend.dst), toGl(blend.srcAlpha), toGl(blend.dstAlpha));
  GL(glBlendEquationSeparate, toGl(blend.equation), toGl(blend.equationAlpha));
  const Color& color = blend.constant;
  if (color != state_.blend.constant) GL(glBlendColor, color[0], color[1], color[2], color[3]);
}

void StateCache::applyDepthAndStencil(const RasterState& state) {
  if (state.depth != state_.depth) {
    const Depth depth = state.depth.value_or(Depth{});
    gl::setEnabled(GL_DEPTH_TEST, state.depth.has_value());
    GL(glDepthFunc, toGl(depth.func));
    GL(glDepthMask, depth.write);
  }
  if (state.stencil != state_.stencil) {
    const Stencil stencil = state.stencil.value_or(Stencil{});
    gl::setEnabled(GL_STENCIL_TEST, state.stencil.has_value());
    GL(glStencilFunc, toGl(stencil.func), stencil.ref, stencil.mask);
    GL(glStencilOp, toGl(stencil.fail), toGl(stencil.depthFail), toGl(stencil.pass));
    GL(glStencilMask, stencil.writeMask);
  }
}

void StateCache::use(const Program& program) {
  if (std::exchange(program_, &program) == &program) return;
  program.use();
  if (std::exchange(sizesPoints_, program.sizesPoints) != program.sizesPoints)
    gl::setEnabled(gl::kProgramPointSize, sizesPoints_);
  for (; clipDistances_ < program.clipDistances; ++clipDistances_) GL(glEnable, gl::kClipDistance0 + clipDistances_);
  while (clipDistances_ > program.clipDistances) GL(glDisable, gl::kClipDistance0 + --clipDistances_);
}

void StateCache::bindVertexArray(GLuint array) {
  if (std::exchange(vertexArray_, array) != array) GL(glBindVertexArray, array);
}

void StateCache::bindTexture(size_t unit, GLenum target, GLuint texture, GLuint sampler) {
  if (unit >= units_.size()) units_.resize(unit + 1);
  if (std::exchange(units_[unit].first, texture) != texture) {
    GL(glActiveTexture, GL_TEXTURE0 + unit);
    GL(glBindTexture, target, texture);
  }
  if (std::exchange(units_[unit].second, sampler) != sampler) GL(glBindSampler, unit, sampler);
}

void StateCache::release() {
  apply({});
  bindVertexArray(0);
  program_ = nullptr;
  units_.clear();
}

}  // namespace glshot
