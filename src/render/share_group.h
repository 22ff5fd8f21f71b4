#pragma once

#include <deque>

#include "render/scene_renderer.h"

namespace glshot {

// A GL thread and what its context keeps.
struct ContextThread {
  ContextThread(GlThread::Opener open, bool trace);
  ContextThread(const ContextThread&) = delete;
  ContextThread& operator=(const ContextThread&) = delete;
  ~ContextThread();

  bool started = false;
  const EglHelper* helper = nullptr;
  std::optional<Context> context;
  GlThread thread;  // last, so that it has ended before the others go
};

// One context for each of a scene's sizes, sharing textures and buffers. A lost context takes all of them with it.
class ShareGroup {
 public:
  // Returns while the first context starts.
  ShareGroup(GlThread::Opener openFirst, bool trace);
  ShareGroup(const ShareGroup&) = delete;
  ShareGroup& operator=(const ShareGroup&) = delete;
  ~ShareGroup();

  // Waits for the context, and throws if it could not start.
  ContextThread& threadFor(size_t sizeIndex);

  // One after another. A job with no frames is prepared and not drawn.
  void run(const Scene& scene, std::span<const SurfaceJob> jobs);

 private:
  void run(const SurfaceJob& job, SharedObjects& shared);

  bool trace_;
  std::shared_ptr<TextureCache> textures_;
  std::deque<ContextThread> threads_;
};

}  // namespace glshot
