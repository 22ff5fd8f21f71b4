#include "gpu/egl/gl_thread.h"

#include <future>
#include <utility>

#include "base/heap.h"

namespace glshot {

GlThread::GlThread(Opener open) : thread_([this, open = std::move(open)] { serve(open); }) {}

GlThread::~GlThread() { enqueue(nullptr); }

void GlThread::serve(const Opener& open) {
  preferHugePagesOnThisThread();
  try {
    helper_ = open();
  } catch (...) {
    failure_ = openFailure_ = std::current_exception();
  }
  for (;;) {
    std::unique_lock lock(mutex_);
    woken_.wait(lock, [&] { return !events_.empty(); });
    const std::function<void()> event = std::move(events_.front());
    events_.pop_front();
    lock.unlock();
    if (!event) break;
    event();
  }
  renderer_.reset();
  helper_.reset();
}

void GlThread::enqueue(std::function<void()> event) {
  const std::scoped_lock lock(mutex_);
  events_.push_back(std::move(event));
  woken_.notify_one();
}

void GlThread::post(std::function<void(const EglHelper&)> task) {
  enqueue([this, task = std::move(task)] {
    try {
      if (!failure_) task(*helper_);
    } catch (...) {
      failure_ = std::current_exception();
    }
  });
}

void GlThread::setRenderer(std::unique_ptr<Renderer> renderer, Size size) {
  // std::function must be copyable.
  enqueue([this, held = std::make_shared<std::unique_ptr<Renderer>>(std::move(renderer))] {
    renderer_ = std::move(*held);
  });
  post([this, size](const EglHelper&) {
    renderer_->surfaceCreated();
    renderer_->surfaceChanged(size);
  });
}

bool GlThread::drawOneFrame() {
  const bool more = renderer_->drawFrame();
  helper_->swapBuffers();
  return more;
}

void GlThread::requestFrame() {
  post([this](const EglHelper&) { drawOneFrame(); });
}

void GlThread::drawContinuously() {
  post([this](const EglHelper&) {
    while (drawOneFrame()) {
    }
  });
}

void GlThread::finish() {
  const auto outcome = std::make_shared<std::promise<std::exception_ptr>>();
  auto finished = outcome->get_future();
  enqueue([this, outcome] {
    renderer_.reset();
    outcome->set_value(std::exchange(failure_, openFailure_));
  });
  if (const std::exception_ptr failure = finished.get()) std::rethrow_exception(failure);
}

}  // namespace glshot
