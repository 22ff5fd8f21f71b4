#include "run/workers/worker.h"

#include <unistd.h>

#include <algorithm>
#include <numeric>

#include "base/heap.h"
#include "base/limits.h"
#include "run/plan/collisions.h"
#include "run/workers/frame_queue.h"
#include "run/workers/inspector.h"
#include "run/workers/scene_store.h"
#include "scene/history.h"

namespace glshot {
namespace {

// Runs `step`, and returns what it throws. An error with no place of its own is put down to the input.
template <typename Step>
Diagnostics errorsOf(const Job& job, const Step& step) {
  Diagnostics errors;
  try {
    step();
  } catch (const Error& error) {
    errors = error.diagnostics();
  } catch (const std::bad_alloc&) {
    errors = {{Status::Environment, {}, "out of memory"}};
  } catch (const std::exception& error) {
    errors = {{Status::Environment, {}, error.what()}};
  }
  for (Diagnostic& error : errors) {
    if (error.place.file.empty()) error.place.file = job.label;
  }
  return errors;
}

Diagnostic tooManyPictures(const Job& job) {
  return {Status::BadInput,
          {job.label},
          fmt::format("the frames of all variants and sizes are more than the limit of {} pictures", limits::kFrames)};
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
  // The driver starts while scenes load.
  Worker(const RunOptions& options, const SinkFactory& makeSink, int threads, Channel channel, Heartbeat& heartbeat)
      : options_(options),
        makeSink_(makeSink),
        threads_(threads),
        channel_(std::move(channel)),
        heartbeat_(heartbeat),
        engine_({options.device, options.trace, threads}),
        scenes_(options.overrides, std::bind_front(&Engine::definesMacro, &engine_)) {}

  void serve() {
    while (channel_.receive()) {
      for (Task task; channel_.next(task);) {
        channel_.send(Reply(perform(task)));
        if (task.variant) trimHeapIfGrown();
      }
    }
  }

 private:
  TaskEnd perform(const Task& task) {
    const Clock::time_point start = Clock::now();
    heartbeat_.beginTask();
    TaskEnd end;
    if (!task.variant) {
      end.plan = plan(task.job);
    } else {
      end.plan.errors = errorsOf(task.job, [&] { end.plan.warnings = draw(task.job, *task.variant, end.inspected); });
    }
    heartbeat_.rest();
    end.seconds = secondsSince(start);
    return end;
  }

  Plan plan(const Job& job) {
    Plan plan;
    StampedFiles files{{job.input.path, stampOf(job.input.path)}};
    for (const auto& [sampler, image] : job.textures) files.emplace(image, stampOf(image));
    std::vector<std::string> suffixes;
    DistinctDiagnostics errors;
    DistinctDiagnostics warnings;
    errors.add(errorsOf(job, [&] { suffixes = scenes_.variants(job, files); }));
    int64_t pictures = 0;
    for (size_t index = 0; index < suffixes.size() && pictures <= limits::kFrames; ++index) {
      heartbeat_.beat();
      const std::string& suffix = suffixes[index];
      const auto load = [&] {
        const std::shared_ptr<const Scene> scene = scenes_.scene(job, index, files);
        warnings.add(scene->warnings);
        plan.variants.push_back(planVariant(job, *scene, index, suffix));
        pictures += scene->timeline.frames * std::ssize(scene->sizes);
      };
      errors.add(errorsOf(job, load), suffix.empty() ? "" : job.name + suffix);
    }
    if (errors.all().empty()) plan.idleKeys = idleKeyWarnings(job);
    plan.errors = errors.all();
    plan.warnings = warnings.all();
    if (pictures > limits::kFrames) plan = {.errors = {tooManyPictures(job)}};
    noteReads(files, plan);
    plan.watched = std::move(files);
    return plan;
  }

  // An option may be meant for other inputs, unless it was typed for this one alone.
  [[nodiscard]] Diagnostics idleKeyWarnings(const Job& job) const {
    const bool isAlone = options_.inputs.size() == 1 && job.folder.empty() && job.input.jobLine.empty();
    Diagnostics warnings = scenes_.idleKeyWarnings();
    std::erase_if(warnings, [&](const Diagnostic& one) {
      return one.place.line == 0 && (!isAlone || options_.isOptionOfProject(one.place));
    });
    return warnings;
  }

  [[nodiscard]] VariantPlan planVariant(const Job& job, const Scene& scene, size_t index,
                                        const std::string& suffix) const {
    const bool isSequence = scene.timeline.frames > 1;
    // Checking a scene is one step, however many frames it has.
    const FrameRange frames{scene.timeline.firstFrame, makeSink_ ? scene.timeline.frames : 1};
    VariantPlan variant{index, suffix, {}, scene.goldenFrames};
    variant.hasExpectations = !scene.expectations.empty();
    variant.framesAreIndependent =
        isSequence && !dependsOnEarlierFrames(scene, options_.output.fromTarget, variant.hasExpectations);
    for (size_t index = 0; index < scene.sizes.size(); ++index) {
      std::string whole = suffix;
      if (scene.isNamedBySize) whole += fmt::format("_{}x{}", scene.sizes[index].width, scene.sizes[index].height);
      variant.sizes.push_back({scene.sizes[index], numberedName(job.name + whole, isSequence),
                               job.destination.pathOf(job.name, whole, isSequence), frames});
    }
    return variant;
  }

  // Returns the warnings that only drawing can confirm.
  Diagnostics draw(const Job& job, const VariantPlan& variant, Inspected& inspected) {
    StampedFiles files;
    const std::shared_ptr<const Scene> scene = scenes_.scene(job, variant.index, files);
    if (!std::ranges::equal(scene->sizes, variant.sizes, {}, {}, &SizePlan::size)) {
      throw badInput({}, "the scene changed during the run; run it again");
    }
    RenderRequest request = requestFor(variant, options_.output.fromTarget);
    if (!makeSink_) {
      engine_.check(*scene, request);
      return analysisWarnings(*scene);
    }

    const SinkContext context{options_, job, variant, *scene, engine_, [&] { heartbeat_.beat(); }};
    const std::unique_ptr<Sink> sink = makeSink_(context);
    Inspector inspector(context, *sink, inspected);
    inspector.inspect(request);
    heartbeat_.rest();
    for (PictureResult& result : sink->prepare(request)) channel_.send(Reply(std::move(result)));
    inspector.inspectGoldens(deliver(inspector.sceneToDraw(), request, *sink));
    return analysisWarnings(*scene);
  }

  // Returns a request for the frames that are to become goldens.
  RenderRequest deliver(const Scene& scene, const RenderRequest& request, Sink& sink) {
    RenderRequest goldens{std::vector<std::vector<int>>(request.frames.size())};
    size_t frames = 0;
    for (const std::vector<int>& ofSize : request.frames) frames += ofSize.size();
    if (frames == 0) return goldens;

    FrameQueue queue(sink, threads_, frames, [&](PictureResult result) {
      if (result.verdict && result.verdict->update == Update::Staged)
        goldens.frames[result.sizeIndex].push_back(result.frame);
      channel_.send(Reply(std::move(result)));
    });
    const auto frameReady = [&](Frame frame) {
      heartbeat_.rest();
      queue.push(std::move(frame));
      heartbeat_.beat();
    };
    heartbeat_.beat();
    engine_.render(scene, request, {frameReady, [&] { heartbeat_.beat(); }});
    heartbeat_.rest();
    queue.finish();
    return goldens;
  }

  const RunOptions& options_;
  const SinkFactory& makeSink_;
  int threads_;
  Channel channel_;
  Heartbeat& heartbeat_;
  Engine engine_;
  SceneStore scenes_;
};

}  // namespace

void serveTasks(const RunOptions& options, const SinkFactory& makeSink, int threads, Channel channel,
                Heartbeat& heartbeat) {
  Worker worker(options, makeSink, threads, std::move(channel), heartbeat);
  worker.serve();
  _exit(0);  // tearing the driver down would only take time
}

}  // namespace glshot
