#pragma once

#include <optional>
#include <span>

#include "gpu/egl/gl_thread.h"
#include "render/draw/prepared_pass.h"
#include "render/output/readback.h"
#include "render/request.h"

namespace glshot {

// One of a scene's sizes, and the frames of it that are wanted. What it refers to outlives the renderer.
struct SurfaceJob {
  const Scene& scene;
  const RenderRequest& request;
  const RenderListener& listener;
  size_t sizeIndex = 0;
  std::span<const int> frames;

  // Whether the frames before a wanted one must be drawn too.
  [[nodiscard]] bool replays() const;
};

// Draws the frames of a job in order and hands each to its listener.
class SceneRenderer : public Renderer {
 public:
  // `context` is filled on the GL thread, before surfaceCreated.
  SceneRenderer(const SurfaceJob& job, std::optional<Context>& context, SharedObjects& shared);

  void surfaceCreated() override;
  void surfaceChanged(Size size) override;
  bool drawFrame() override;

 private:
  struct Pending {
    Frame frame;
    Readback::Transfer transfer;
  };

  void advanceTo(int frame, const Rect& tile);
  // The time of the frame that is drawn after this one, if any is.
  [[nodiscard]] std::optional<double> secondsAfter(int frame) const;
  Image drawInTiles(int frame);
  void deliverPending();

  SurfaceJob job_;
  std::optional<Context>& context_;
  SharedObjects& shared_;
  bool replays_ = false;
  std::optional<Workspace> workspace_;
  DrawObjects objects_;
  std::vector<PreparedPass> passes_;
  std::optional<Readback> readback_;
  std::optional<int> nextFrame_;  // what the workspace is ready to draw; nothing: it needs a reset
  std::optional<Pending> pending_;
};

}  // namespace glshot
