#include "render/share_group.h"

#include "base/limits.h"

namespace glshot {
namespace {

constexpr size_t kTextureCacheBytes = 128 * limits::kMebibyte;
constexpr size_t kMostContexts = 8;

int firstFrameDrawn(std::span<const SurfaceJob> jobs) {
  const int wanted = jobs.empty() || jobs.front().frames.empty() ? 0 : jobs.front().frames.front();
  return wanted == 0 || jobs.front().replays() ? 0 : wanted;
}

}  // namespace

ContextThread::ContextThread(GlThread::Opener open, bool trace) : thread(std::move(open)) {
  thread.post([this, trace](const EglHelper& opened) {
    gl::tracing = trace;
    context.emplace(opened.isSoftware());
    helper = &opened;
  });
}

ContextThread::~ContextThread() {
  thread.cleanUp([this] { context.reset(); });
}

ShareGroup::ShareGroup(GlThread::Opener openFirst, bool trace)
    : trace_(trace), textures_(std::make_shared<TextureCache>(kTextureCacheBytes)) {
  threads_.emplace_back(std::move(openFirst), trace_);
}

ShareGroup::~ShareGroup() {
  while (threads_.size() > 1) threads_.pop_back();
  threads_.front().thread.cleanUp([textures = std::move(textures_)]() mutable { textures.reset(); });
}

ContextThread& ShareGroup::threadFor(size_t sizeIndex) {
  const size_t index = sizeIndex % kMostContexts;
  while (threads_.size() <= index)
    threads_.emplace_back([first = threadFor(0).helper] { return first->openShared(); }, trace_);
  ContextThread& owner = threads_[index];
  if (!owner.started) owner.thread.finish();
  // If making the context failed, finish threw that only the first time.
  if (!owner.context) throw ContextLost();
  owner.started = true;
  return owner;
}

void ShareGroup::run(const Scene& scene, std::span<const SurfaceJob> jobs) {
  // While the driver may still be starting.
  auto shared = std::make_shared<SharedObjects>(scene, *textures_, scene.timeline.secondsAt(firstFrameDrawn(jobs)));
  std::exception_ptr failure;
  try {
    for (const SurfaceJob& job : jobs) run(job, *shared);
  } catch (...) {
    failure = std::current_exception();
  }
  GlThread& first = threads_.front().thread;
  first.cleanUp([shared = std::move(shared), textures = textures_.get(), keep = !failure]() mutable {
    if (keep) shared->keepTexturesIn(*textures);
    shared.reset();
  });
  first.finish();
  if (failure) std::rethrow_exception(failure);
}

void ShareGroup::run(const SurfaceJob& job, SharedObjects& shared) {
  ContextThread& owner = threadFor(job.sizeIndex);
  owner.thread.setRenderer(std::make_unique<SceneRenderer>(job, owner.context, shared), job.scene.sizes[job.sizeIndex]);
  // Another context sees an upload only once it is complete.
  if (job.scene.sizes.size() > 1) owner.thread.post([](const EglHelper&) { GL(glFinish); });
  if (job.frames.size() == 1) owner.thread.requestFrame();
  if (job.frames.size() > 1) owner.thread.drawContinuously();
  owner.thread.finish();
}

}  // namespace glshot
