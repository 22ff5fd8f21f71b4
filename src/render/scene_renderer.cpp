#include "render/scene_renderer.h"

#include <cstring>

#include "render/output/probes.h"
#include "scene/history.h"

namespace glshot {

bool SurfaceJob::replays() const {
  return request.inspects ? carriesAnythingOver(scene)
                          : dependsOnEarlierFrames(scene, request.fromTarget, request.probe);
}

SceneRenderer::SceneRenderer(const SurfaceJob& job, std::optional<Context>& context, SharedObjects& shared)
    : job_(job), context_(context), shared_(shared) {}

void SceneRenderer::surfaceCreated() { replays_ = job_.replays(); }

void SceneRenderer::surfaceChanged(Size size) {
  Workspace& workspace =
      workspace_.emplace(context_.value(), shared_, job_.scene, size, job_.request.fromTarget, job_.request.type);
  ErrorList errors;
  shared_.reportDamage(errors);
  passes_.clear();
  for (const Pass& pass : job_.scene.passes) passes_.emplace_back(workspace, pass, objects_, errors);
  errors.attempt([] { gl::throwIfError("preparing the scene"); });
  errors.throwIfAny();
  readback_.emplace(workspace, job_.request.type);
  nextFrame_.reset();
}

bool SceneRenderer::drawFrame() {
  Frame frame{job_.sizeIndex, job_.frames.front()};
  job_.frames = job_.frames.subspan(1);
  const bool tiled = workspace_->tiles.size() > 1 && workspace_->shown == job_.scene.targets.size();
  if (tiled) {
    frame.image = drawInTiles(frame.number);
  } else {
    advanceTo(frame.number, workspace_->tiles.front());
  }
  if (job_.request.probe) frame.probed = probeExpectations(*workspace_, frame.number);
  Readback::Transfer transfer = tiled ? Readback::Transfer{} : readback_->start();
  frame.observed = objects_.readChannels(job_.frames.empty());

  deliverPending();
  const bool underWay = transfer.buffer != nullptr;
  pending_ = {std::move(frame), std::move(transfer)};
  if (!underWay || job_.frames.empty()) deliverPending();
  return !job_.frames.empty();
}

void SceneRenderer::advanceTo(int frame, const Rect& tile) {
  if (!nextFrame_) workspace_->reset();
  const int first = replays_ ? nextFrame_.value_or(0) : frame;
  nextFrame_ = frame + 1;
  for (int next = first; next <= frame; ++next) {
    const double seconds = job_.scene.timeline.secondsAt(next);
    for (const auto& mesh : job_.scene.movingMeshes) shared_.pose(*mesh, seconds);
    shared_.showClips(seconds, secondsAfter(next));
    // The frames before a run's first belong to no other.
    const bool isObserved = next == frame || frame == job_.scene.timeline.firstFrame;
    for (PreparedPass& pass : passes_)
      pass.run({.frame = next, .seconds = seconds, .tile = tile, .isObserved = isObserved});
    // Wait for each replayed frame. Otherwise they pile up in the driver, and the last one times out for them all.
    if (next < frame) GL(glFinish);
    gl::throwIfError("drawing a frame");
    if (job_.listener.progress) job_.listener.progress();
  }
}

std::optional<double> SceneRenderer::secondsAfter(int frame) const {
  if (job_.frames.empty() && frame + 1 == nextFrame_) return std::nullopt;
  return job_.scene.timeline.secondsAt(replays_ ? frame + 1 : job_.frames.front());
}

Image SceneRenderer::drawInTiles(int frame) {
  const Size size = workspace_->size;
  Image whole = Image::allocate(size, 4, job_.request.type, true);
  const size_t pixelBytes = whole.rowBytes() / size.width;
  for (const Rect& tile : workspace_->tiles) {
    // The surfaces hold the last tile's history, not this one's.
    if (replays_) nextFrame_.reset();
    advanceTo(frame, tile);
    const Image part = readback_->finish(readback_->start());
    for (int y = 0; y < tile.height; ++y) {
      std::memcpy(whole.row(size.height - 1 - tile.y - y) + pixelBytes * tile.x, part.row(part.size.height - 1 - y),
                  pixelBytes * tile.width);
    }
  }
  return whole;
}

void SceneRenderer::deliverPending() {
  if (!pending_) return;
  Pending pending = *std::exchange(pending_, std::nullopt);
  if (pending.transfer.stored.bytes) pending.frame.image = readback_->finish(std::move(pending.transfer));
  job_.listener.frameReady(std::move(pending.frame));
}

}  // namespace glshot
