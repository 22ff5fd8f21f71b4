#include "run/runner.h"

#include <poll.h>

#include <cmath>
#include <unordered_set>

#include "base/input_files.h"
#include "run/drawing.h"
#include "run/output/leftovers.h"
#include "run/plan/inputs.h"
#include "run/plan/shares.h"
#include "run/report/terminal.h"
#include "run/watch.h"

namespace glshot {
namespace {

void planAll(std::vector<PlannedJob>& jobs, Pool& pool) {
  pool.expectJobs(jobs.size());
  for (PlannedJob& planned : jobs) {
    if (!planned.plan.errors.empty()) continue;
    pool.plan(planned.job, [&planned](TaskEnd end) { planned.plan = std::move(end.plan); });
  }
  while (pool.unfinished() > 0) pool.step();
}

// An error names an option, such as "--set tint", that the user may never have typed.
void noteProjectOptions(std::vector<PlannedJob>& jobs, const RunOptions& options) {
  if (!options.project) return;
  for (PlannedJob& planned : jobs) {
    for (Diagnostic& error : planned.plan.errors) {
      if (options.isOptionOfProject(error.place)) error.notes.push_back("as set by " + options.project->file.string());
    }
  }
}

size_t countUnused(const Inputs& inputs) {
  if (inputs.passedOver.empty()) return 0;
  std::unordered_set<uint64_t> read;
  for (const PlannedJob& planned : inputs.jobs) read.insert(planned.plan.reads.begin(), planned.plan.reads.end());
  return std::ranges::count_if(inputs.passedOver, [&](const Path& file) { return !read.contains(identityOf(file)); });
}

void removeLeftovers(const std::vector<PlannedJob>& jobs) {
  Leftovers leftovers;
  for (const PlannedJob& planned : jobs) {
    for (const VariantPlan& variant : planned.plan.variants) leftovers.add(variant);
  }
  leftovers.remove();
}

void drawAll(const std::vector<PlannedJob>& jobs, Pool& pool, RunPolicy& policy, Reporting& reporting, Watch* watch) {
  const auto earlierResult = [&](const PlannedJob& planned) { return watch ? watch->resultOf(planned.job) : nullptr; };
  size_t variants = 0;
  for (const PlannedJob& planned : jobs) variants += earlierResult(planned) ? 0 : planned.plan.variants.size();
  std::deque<Drawing> drawings;
  for (const PlannedJob& planned : jobs) {
    if (!earlierResult(planned)) drawings.emplace_back(planned, variants == 1, pool, reporting);
  }
  reporting.advance(0);
  for (const PlannedJob& planned : jobs) {
    if (drawings.empty() || !drawings.front().isOf(planned)) {
      reporting.report(*earlierResult(planned));
      continue;
    }
    while (!drawings.front().isFinished()) pool.step();
    JobResult result = drawings.front().takeResult();
    drawings.pop_front();
    policy.settle(result);
    reporting.report(result);
    if (watch) watch->remember(std::move(result));
  }
}

// With a `watch`, draws only the jobs that are out of date, and reports the earlier results of the others.
Status runRound(const Run& run, Inputs& inputs, Pool& pool, Watch* watch) {
  Reporting reporting(run.makeReporters());
  const std::unique_ptr<RunPolicy> policy = run.makePolicy();
  std::vector<PlannedJob>& jobs = inputs.jobs;
  printDiagnostics(inputs.warnings);
  if (watch) watch->beginRound(jobs);
  policy->name(jobs);
  planAll(jobs, pool);
  noteProjectOptions(jobs, run.options);
  InputFolders inputFolders;
  refuseCollisions(jobs, run.pathUse, inputFolders);
  policy->planned(jobs);
  reporting.summary.hadFolders = !inputs.folders.empty();
  reporting.summary.unusedFiles = countUnused(inputs);
  reporting.planned(jobs);

  keepShard(jobs, run.options.shard);
  if (watch) watch->update(jobs);
  // Every shard reports an input that does not load: had it loaded elsewhere, the shares would not meet.
  std::erase_if(jobs, [](const PlannedJob& one) { return one.plan.variants.empty() && one.plan.errors.empty(); });
  if (run.options.output.resume) removeLeftovers(jobs);
  drawAll(jobs, pool, *policy, reporting, watch);
  policy->conclude(reporting.summary);
  return reporting.finish();
}

// Returns the inputs as they are once something has changed.
Inputs awaitChange(const RunOptions& options, std::vector<Path> folders, Pool& pool, Watch& watch) {
  for (Diagnostics shown;;) {
    std::vector<Path> paths = folders;
    for (const auto& [place, stamp] : options.projectPlaces) paths.emplace_back(place);
    watch.listen(paths);
    watch.settle();
    if (hasChanged(options.projectPlaces)) throw ProjectChanged();
    Inputs inputs{.folders = folders};
    try {
      inputs = expandInputs(options);
      if (watch.isOutdated(inputs.jobs)) return inputs;
    } catch (const Error& error) {  // a folder of textures may be empty for a moment
      if (std::exchange(shown, error.diagnostics()) != error.diagnostics()) printDiagnostics(shown);
    }
    while (inputs.folders == folders && !pool.step(watch.descriptor())) continue;
    folders = std::move(inputs.folders);
  }
}

}  // namespace

void keepPipes(const Overrides& overrides, std::vector<std::string> inputs, double timeoutSeconds) {
  for (const auto& [sampler, path] : overrides.textures) inputs.push_back(path);
  const double allowed = timeoutSeconds > 0 ? timeoutSeconds : HUGE_VAL;
  for (const std::string& path : inputs) {
    keepContentOfPipe(path, [&](int descriptor) {
      const auto arrivesWithin = [&](double seconds) {
        pollfd pipe{descriptor, POLLIN};
        return TEMP_FAILURE_RETRY(poll(&pipe, 1, seconds * 1000 < INT_MAX ? static_cast<int>(seconds * 1000) : -1)) !=
               0;
      };
      if (arrivesWithin(std::min(allowed, kSecondsBeforeNotice))) return;
      if (allowed > kSecondsBeforeNotice) {
        printWaitNotice(path, "something to write to this pipe", timeoutSeconds);
        if (arrivesWithin(allowed - kSecondsBeforeNotice)) return;
      }
      throw environmentFailure(Location::ofFile(path), "timed out: nothing came through this pipe within {} s",
                               allowed);
    });
  }
}

Status runInputs(const Run& run) {
  const RunOptions& options = run.options;
  Inputs inputs = expandInputs(options);
  const bool isStream = inputs.jobs.front().job.destination.kind == Destination::Kind::Stream;
  if (isStream && options.json && inputs.jobs.front().job.destination.stem.before == "-") {
    throw badInput({}, "--json and -o - would both write to standard output; use one of them");
  }
  keepPipes(options.overrides, options.inputs, options.timeoutSeconds);
  // A stream takes its pictures in order, which one worker gives while it still fills every CPU.
  Pool pool(options, run.makeSink, isStream ? 1 : workersFor(options));
  if (!options.watch) return runRound(run, inputs, pool, nullptr);

  for (Watch watch;; inputs = awaitChange(options, inputs.folders, pool, watch)) runRound(run, inputs, pool, &watch);
}

}  // namespace glshot
