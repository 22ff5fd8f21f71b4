#include "run/runner.h"

#include <algorithm>
#include <deque>
#include <unordered_set>

#include "base/parallel.h"
#include "run/drawing.h"
#include "run/output/leftovers.h"
#include "run/plan/collisions.h"
#include "run/plan/inputs.h"
#include "run/plan/shares.h"
#include "run/watch.h"

namespace glshot {
namespace {

Inputs inputsOf(const Run& run) {
  Inputs inputs = expandInputs(run.options);
  if (run.nameOf) {
    for (PlannedJob& planned : inputs.jobs) planned.job.name = run.nameOf(planned.job);
  }
  return inputs;
}

void planAll(std::vector<PlannedJob>& jobs, Pool& pool) {
  for (PlannedJob& planned : jobs) {
    if (!planned.plan.errors.empty()) continue;
    pool.plan(planned.job, [&planned](TaskEnd end) { planned.plan = std::move(end.plan); });
  }
  while (pool.unfinished() > 0) pool.step();
}

Workload workloadOf(const std::vector<PlannedJob>& jobs) {
  // About where the faster compile of one shader stops paying for its slower pixels.
  constexpr double kSmallJobPixels = 512 * 1024;
  double pixels = 0;
  for (const PlannedJob& planned : jobs) {
    for (const VariantPlan& variant : planned.plan.variants) {
      // Earlier frames may have to be replayed.
      for (const SizePlan& sizePlan : variant.sizes) {
        pixels += static_cast<double>(sizePlan.size.area()) *
                  (variant.framesAreIndependent ? sizePlan.frames.count : sizePlan.frames.end());
      }
    }
  }
  return pixels <= kSmallJobPixels * jobs.size() ? Workload::ManySmallPictures : Workload::Usual;
}

size_t countUnused(const Inputs& inputs) {
  if (inputs.passedOver.empty()) return 0;
  std::unordered_set<uint64_t> read;
  for (const PlannedJob& planned : inputs.jobs) read.insert(planned.plan.reads.begin(), planned.plan.reads.end());
  return std::ranges::count_if(inputs.passedOver, [&](const Path& file) { return !read.contains(identityOf(file)); });
}

// Every job fails, since none is drawn.
void callOff(const std::vector<PlannedJob>& jobs, const std::vector<Collision>& collisions, Reporting& reporting) {
  auto collision = collisions.begin();
  for (size_t index = 0; index < jobs.size(); ++index) {
    JobResult result{.job = jobs[index].job, .errors = jobs[index].plan.errors};
    if (collision != collisions.end() && collision->job == index) result.errors.push_back((collision++)->error);
    result.calledOff = result.errors.empty();
    if (result.calledOff) result.errors.push_back(collisions.front().error);
    reporting.report(result);
  }
}

void removeLeftovers(const std::vector<PlannedJob>& jobs) {
  Leftovers leftovers;
  for (const PlannedJob& planned : jobs) {
    for (const VariantPlan& variant : planned.plan.variants) leftovers.add(variant);
  }
  leftovers.remove();
}

void drawAll(const std::vector<PlannedJob>& jobs, Pool& pool, Reporting& reporting) {
  size_t variants = 0;
  for (const PlannedJob& planned : jobs) variants += planned.plan.variants.size();
  std::deque<Drawing> drawings;
  for (const PlannedJob& planned : jobs) {
    // Every shard reports an input that does not load: had it loaded elsewhere, the shares would not meet.
    if (planned.plan.variants.empty() && planned.plan.errors.empty()) continue;
    drawings.emplace_back(planned, variants == 1, pool, reporting);
  }
  reporting.advance(0);
  for (; !drawings.empty(); drawings.pop_front()) {
    while (!drawings.front().isFinished()) pool.step();
    reporting.report(drawings.front().takeResult());
  }
}

// With a `watch`, draws only the jobs that are out of date.
Status runRound(const Run& run, Inputs& inputs, Pool& pool, Watch* watch) {
  Reporting reporting(run.makeReporters());
  std::vector<PlannedJob>& jobs = inputs.jobs;
  pool.expectJobs(jobs.size());
  planAll(jobs, pool);
  pool.setWorkload(workloadOf(jobs));
  const std::vector<bool> outdated = watch ? watch->update(jobs) : std::vector<bool>(jobs.size(), true);
  reporting.summary.hadFolders = !inputs.folders.empty();
  reporting.summary.unusedFiles = countUnused(inputs);
  reporting.planned(jobs);

  const std::vector<Collision> collisions = run.makeSink ? findCollisions(jobs, run.writes) : std::vector<Collision>();
  if (!collisions.empty()) {
    callOff(jobs, collisions, reporting);
    return reporting.finish();
  }
  keepShard(jobs, run.options.shard);
  for (size_t index = 0; index < jobs.size(); ++index) {
    if (!outdated[index]) jobs[index].plan = {};
  }
  if (run.options.output.resume) removeLeftovers(jobs);
  drawAll(jobs, pool, reporting);
  return reporting.finish();
}

// Returns the inputs as they are once something has changed.
Inputs awaitChange(const Run& run, const std::vector<Path>& knownFolders, Pool& pool, Watch& watch) {
  for (std::vector<Path> folders = knownFolders;;) {
    watch.listen(folders);
    watch.settle();
    watch.beginRound();
    Inputs inputs{.folders = folders};
    // A folder of textures may be empty for a moment.
    const bool isUsable = ErrorList().attempt([&] { inputs = inputsOf(run); });
    if (isUsable && watch.isOutdated(inputs.jobs)) return inputs;
    if (inputs.folders == folders) {
      while (!pool.step(watch.descriptor())) continue;
    }
    folders = std::move(inputs.folders);
  }
}

}  // namespace

Status runInputs(const Run& run) {
  std::ranges::for_each(run.options.inputs, keepContentOfPipe);
  for (const auto& [sampler, path] : run.options.overrides.textures) keepContentOfPipe(path);
  Inputs inputs = inputsOf(run);
  const bool isStream = inputs.jobs.front().job.destination.kind == Destination::Kind::Stream;
  if (isStream && run.options.json && inputs.jobs.front().job.destination.stem.before == "-") {
    throw badInput({}, "--json and -o - would both write to standard output; use one of them");
  }
  // A stream takes its pictures in order, which one worker gives while it still fills every CPU.
  Pool pool(run, isStream ? 1 : run.options.jobs.value_or(allowedCpus()));
  if (!run.options.watch) return runRound(run, inputs, pool, nullptr);

  Watch watch;
  watch.beginRound();
  while (true) {
    runRound(run, inputs, pool, &watch);
    inputs = awaitChange(run, inputs.folders, pool, watch);
  }
}

}  // namespace glshot
