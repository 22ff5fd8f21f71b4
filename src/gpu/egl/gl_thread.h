#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

#include "base/geometry.h"
#include "gpu/egl/egl_helper.h"

namespace glshot {

// Called, and in the end destroyed, on a GlThread with its context current.
class Renderer {
 public:
  virtual ~Renderer() = default;
  virtual void surfaceCreated() = 0;
  virtual void surfaceChanged(Size size) = 0;
  // Returns whether there are more frames.
  virtual bool drawFrame() = 0;
};

// The thread that owns an EglHelper, and the only one that calls GL on its context. Requests return at once and run
// in order. After one throws, the rest are dropped until finish().
class GlThread {
 public:
  using Opener = std::function<std::unique_ptr<EglHelper>()>;

  explicit GlThread(Opener open);
  ~GlThread();

  void post(std::function<void(const EglHelper&)> task);
  void setRenderer(std::unique_ptr<Renderer> renderer, Size size);
  void requestFrame();
  void drawContinuously();
  // Unlike the others, this runs after a failure too. It must not throw.
  void cleanUp(std::function<void()> task) { enqueue(std::move(task)); }

  // Waits for the requests, destroys the renderer and rethrows the first failure. If the helper could not be opened,
  // that is the failure every time.
  void finish();

 private:
  void serve(const Opener& open);
  void enqueue(std::function<void()> event);
  bool drawOneFrame();

  std::mutex mutex_;
  std::condition_variable woken_;
  std::deque<std::function<void()>> events_;  // an empty one ends the thread

  // Only the thread touches these.
  std::unique_ptr<EglHelper> helper_;
  std::unique_ptr<Renderer> renderer_;
  std::exception_ptr openFailure_;
  std::exception_ptr failure_;

  std::jthread thread_;
};

}  // namespace glshot
