#include "render/draw/prepared_pass.h"

#include <algorithm>

#include "render/surfaces/output_alpha.h"
#include "scene/history.h"
#include "scene/motion.h"

namespace glshot {

PreparedPass::PreparedPass(Workspace& workspace, const Pass& pass, DrawObjects& objects, ErrorList& errors)
    : workspace_(&workspace),
      pass_(&pass),
      surfaces_(workspace.surfacesOf(pass)),
      faces_(pass.faces.empty() ? std::vector{0} : pass.faces),
      overwritesColor_(overwritesColor(workspace.scene, pass)) {
  if (workspace.needsClamping(pass)) clamp_.emplace(workspace.context, workspace.output().spec.color.size);
  draws_.reserve(pass.draws.size());
  for (const Draw& draw : pass.draws) {
    if (!errors.attempt([&] { draws_.emplace_back(DrawSite{workspace, pass, draw}, objects); })) continue;
    if (draws_.back().needsStraightColor() && !alphaSwitch_)
      alphaSwitch_.emplace(workspace.context, workspace.output().color);
    for (const SamplerSet::Unit& unit : draws_.back().samplers().units()) {
      if (unit.attachment) sampled_[unit.attachment] = unit.frozen;
    }
  }
  if (!errors.attempt([&] { checkLimits(); }) || surfaces_.size() < 2) return;
  GL(glBindFramebuffer, GL_DRAW_FRAMEBUFFER, framebuffer_.get());
  selectAttachments(pass);
}

void PreparedPass::checkLimits() const {
  const gl::Capabilities& driver = workspace_->context.driver;
  driver.requireAtMost(std::ssize(surfaces_), driver.drawBuffers, "the number of targets", pass_->where);
  if (!pass_->dispatch || driver.version < 310) return;
  for (int axis = 0; axis < 3; ++axis) {
    driver.requireAtMost((*pass_->dispatch)[axis], driver.workGroups[axis], "the number of work groups along an axis",
                         pass_->where);
  }
}

void PreparedPass::run(Moment moment) {
  for (int turn = 0; turn < pass_->repeat; ++turn) {
    const bool clears = pass_->clear && (turn == 0 || pass_->clearsEachRepeat);
    prepareSampledPlanes(clears && pass_->leftUncleared.empty());
    for (const int face : faces_) {
      if (!surfaces_.empty()) bindFace(face, clears);
      moment.face = face;
      runDraws(moment);
    }
  }
}

void PreparedPass::runDraws(const Moment& moment) {
  bool isStraight = false;
  const auto setStraight = [&](bool wanted) {
    if (std::exchange(isStraight, wanted) != wanted) alphaSwitch_->run(framebuffer_.get(), wanted);
  };
  for (const size_t index : drawOrderAt(*pass_, moment.seconds)) {
    PreparedDraw& draw = draws_[index];
    setStraight(draw.needsStraightColor());
    draw.run(moment);
    if (clamp_ && mayLeaveRange(pass_->draws[index].state.blend)) clamp_->run();
  }
  setStraight(false);
  workspace_->context.state.release();
}

void PreparedPass::prepareSampledPlanes(bool clears) {
  for (const auto& [attachment, drawnOn] : sampled_) {
    attachment->settle();
    if (!drawnOn) continue;
    // A face that is about to be replaced needs no copy: the two textures just change places.
    Faces replaced;
    for (const int face : faces_)
      replaced[face] = clears || (overwritesColor_ && attachment == &surfaces_.front()->color);
    attachment->freeze(replaced);
  }
}

void PreparedPass::bindFace(int face, bool clears) {
  // Only the first surface's depth is drawn with, but the others' is cleared with their colour.
  const auto isCleared = [&](size_t index) {
    return clears && std::ranges::count(pass_->leftUncleared, std::pair(index, face)) == 0;
  };
  for (size_t index = 1; index < surfaces_.size(); ++index) {
    if (isCleared(index)) surfaces_[index]->fillDepth(face);
  }
  GL(glBindFramebuffer, GL_DRAW_FRAMEBUFFER, framebuffer_.get());
  for (GLenum attachment = GL_COLOR_ATTACHMENT0; Surface * surface : surfaces_)
    surface->color.attachForDrawing(attachment++, face);
  std::optional<Attachment>& depth = surfaces_.front()->depth;
  if (depth) depth->attachForDrawing(GL_DEPTH_STENCIL_ATTACHMENT, face);
  // In software a clear costs a pass over the pixels, so one that would be overwritten is left out. But a premultiplied
  // output is overwritten by blending, where NaN times zero is NaN, so that is always cleared.
  const bool isPremultiplied = workspace_->isPremultiplied(*pass_);
  const Color color = pass_->clear.value_or(Color{});
  for (size_t index = 0; index < surfaces_.size(); ++index) {
    if (overwritesColor_ ? !isPremultiplied : !isCleared(index)) continue;
    surfaces_[index]->clearAttachment(static_cast<int>(index), isPremultiplied ? premultiplied(color) : color);
  }
  if (depth && isCleared(0)) GL(glClearBufferfi, GL_DEPTH_STENCIL, 0, 1, 0);
}

}  // namespace glshot
