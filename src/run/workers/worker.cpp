#include "run/workers/worker.h"

#include <unistd.h>

#include <algorithm>
#include <numeric>

#include "base/limits.h"
#include "run/plan/collisions.h"
#include "run/workers/frame_queue.h"
#include "run/workers/scene_store.h"
#include "scene/history.h"

namespace glshot {
namespace {

// An error with no place of its own is put down to the input.
Failure failureOf(const Error& error, const Job& job) {
  const std::string nowhere = Location().describe();
  std::string text = error.what();
  if (text.starts_with(nowhere + ": ")) text.replace(0, nowhere.size(), job.label);
  return {error.status(), text};
}

// Runs `step`, and turns whatever it throws into a failure.
template <typename Step>
std::optional<Failure> attempt(const Job& job, const Step& step) {
  try {
    step();
    return std::nullopt;
  } catch (const Error& error) {
    return failureOf(error, job);
  } catch (const std::bad_alloc&) {
    return failureOf(environmentFailure({}, "out of memory"), job);
  } catch (const std::exception& error) {
    return failureOf(environmentFailure({}, "{}", error.what()), job);
  }
}

Error tooManyPictures() {
  return badInput({}, "the frames of all variants and sizes are more than the limit of {} pictures", limits::kFrames);
}

RenderRequest requestFor(const VariantPlan& variant, const std::string& fromTarget) {
  RenderRequest request{.fromTarget = fromTarget};
  for (const SizePlan& sizePlan : variant.sizes) {
    std::vector<int>& frames = request.frames.emplace_back(sizePlan.frames.count);
    std::iota(frames.begin(), frames.end(), sizePlan.frames.first);
  }
  return request;
}

class Worker {
 public:
  Worker(const Run& run, int threads, Channel channel, Heartbeat& heartbeat)
      : run_(run),
        threads_(threads),
        channel_(std::move(channel)),
        heartbeat_(heartbeat),
        scenes_(run.options.overrides) {}

  // As early as may be, since the driver then starts while scenes load.
  void startEngineFor(Workload workload) {
    if (engine_ || workload == Workload::NotYetKnown) return;
    engine_.emplace(
        EngineOptions{run_.options.device, run_.options.trace, threads_, workload == Workload::ManySmallPictures});
  }

  void serve() {
    while (channel_.receive()) {
      for (Task task; channel_.next(task);) channel_.send(Reply(perform(task)));
    }
  }

 private:
  TaskEnd perform(const Task& task) {
    const Clock::time_point start = Clock::now();
    heartbeat_.beginTask();
    startEngineFor(task.workload);
    TaskEnd end;
    if (!task.variant) {
      end.plan = plan(task.job);
    } else if (auto failure = attempt(task.job, [&] { draw(task.job, *task.variant); })) {
      end.plan.failures.push_back(std::move(*failure));
    }
    heartbeat_.rest();
    end.seconds = secondsSince(start);
    return end;
  }

  Plan plan(const Job& job) {
    Plan plan;
    std::vector<Path> files;
    std::vector<std::string> suffixes;
    if (auto failure = attempt(job, [&] { suffixes = scenes_.variants(job, files); })) {
      plan.failures.push_back(std::move(*failure));
    }
    int64_t pictures = 0;
    for (size_t index = 0; index < suffixes.size() && pictures <= limits::kFrames; ++index) {
      heartbeat_.beat();
      const std::string& suffix = suffixes[index];
      auto failure = attempt(job, [&] {
        const std::shared_ptr<const Scene> scene = scenes_.scene(job, index, files);
        files.insert(files.end(), scene->files.begin(), scene->files.end());
        plan.variants.push_back(planVariant(job, *scene, index, suffix));
        pictures += scene->timeline.frames * std::ssize(scene->sizes);
      });
      if (failure) addFailure(plan.failures, std::move(*failure), suffix.empty() ? "" : job.name + suffix);
    }
    if (pictures > limits::kFrames) plan = {.failures = {failureOf(tooManyPictures(), job)}};
    files.emplace_back(job.input.path);
    for (const auto& [sampler, image] : job.textures) files.emplace_back(image);
    noteFiles(files, plan);
    return plan;
  }

  void noteFiles(std::vector<Path>& files, Plan& plan) const {
    std::ranges::sort(files);
    files.erase(std::unique(files.begin(), files.end()), files.end());
    std::ranges::transform(files, std::back_inserter(plan.reads), identityOf);
    std::ranges::sort(plan.reads);
    if (run_.options.watch) plan.files.assign(files.begin(), files.end());
  }

  [[nodiscard]] VariantPlan planVariant(const Job& job, const Scene& scene, size_t index,
                                        const std::string& suffix) const {
    const bool isSequence = scene.timeline.frames > 1;
    // Checking a scene is one step, however many frames it has.
    const FrameRange frames{scene.timeline.firstFrame, run_.makeSink ? scene.timeline.frames : 1};
    VariantPlan variant{index, suffix, {}, scene.goldenFrames};
    variant.hasExpectations = !scene.expectations.empty();
    variant.framesAreIndependent =
        isSequence && !dependsOnEarlierFrames(scene, run_.options.output.fromTarget, variant.hasExpectations);
    for (size_t index = 0; index < scene.sizes.size(); ++index) {
      std::string whole = suffix;
      if (scene.sizes.size() > 1) whole += fmt::format("_{}x{}", scene.sizes[index].width, scene.sizes[index].height);
      variant.sizes.push_back({scene.sizes[index], numberedName(job.name + whole, isSequence),
                               job.destination.pathOf(job.name, whole, isSequence), frames});
    }
    return variant;
  }

  void draw(const Job& job, const VariantPlan& variant) {
    std::vector<Path> files;
    const std::shared_ptr<const Scene> scene = scenes_.scene(job, variant.index, files);
    if (!std::ranges::equal(scene->sizes, variant.sizes, {}, {}, &SizePlan::size)) {
      throw badInput({}, "the scene changed during the run; run it again");
    }
    RenderRequest request = requestFor(variant, run_.options.output.fromTarget);
    if (!run_.makeSink) return engine_->check(*scene, request);

    const SinkContext context{run_.options, job, variant, *scene, engine_.value(), [&] { heartbeat_.beat(); }};
    const std::unique_ptr<Sink> sink = run_.makeSink(context);
    heartbeat_.rest();
    for (PictureResult& result : sink->prepare(request)) channel_.send(Reply(std::move(result)));
    deliver(*scene, request, *sink);
  }

  void deliver(const Scene& scene, const RenderRequest& request, Sink& sink) {
    size_t frames = 0;
    for (const std::vector<int>& ofSize : request.frames) frames += ofSize.size();
    if (frames == 0) return;

    FrameQueue queue(sink, threads_, frames, [&](PictureResult result) { channel_.send(Reply(std::move(result))); });
    const auto frameReady = [&](Frame frame) {
      heartbeat_.rest();
      queue.push(std::move(frame));
      heartbeat_.beat();
    };
    heartbeat_.beat();
    engine_->render(scene, request, {frameReady, [&] { heartbeat_.beat(); }});
    heartbeat_.rest();
    queue.finish();
  }

  const Run& run_;
  int threads_;
  Channel channel_;
  Heartbeat& heartbeat_;
  std::optional<Engine> engine_;
  SceneStore scenes_;
};

}  // namespace

void serveTasks(const Run& run, int threads, Workload workload, Channel channel, Heartbeat& heartbeat) {
  Worker worker(run, threads, std::move(channel), heartbeat);
  worker.startEngineFor(workload);
  worker.serve();
  _exit(0);  // tearing the driver down would only take time
}

}  // namespace glshot
