#pragma once

#include <functional>

#include "run/output/sink.h"
#include "run/plan/collisions.h"
#include "run/report/reporter.h"

// The one job runner, behind render, verify, check and batch.
namespace glshot {

// What a command decides beyond drawing, such as which goldens to write. Lives in the parent process, for one round.
class RunPolicy {
 public:
  virtual ~RunPolicy() = default;

  // Before planning. May give jobs other names, and drop some.
  virtual void name(std::vector<PlannedJob>& /*jobs*/) {}
  // Every job with all its frames, other shards' included, before anything is drawn.
  virtual void planned(std::span<PlannedJob> /*jobs*/) {}
  // A finished job, before any reporter is told of it.
  virtual void settle(JobResult& /*result*/) {}
  virtual void conclude(RunSummary& /*summary*/) {}
};

struct Run {
  RunOptions options;
  SinkFactory makeSink;  // empty: check each scene and draw nothing
  PathUse pathUse = PathUse::Output;
  // These two are called for each round, of which --watch has many.
  std::function<Reporters()> makeReporters;
  std::function<std::unique_ptr<RunPolicy>()> makePolicy = [] { return std::make_unique<RunPolicy>(); };
};

// Thrown under --watch when glshot.json has changed, so that the command line is read afresh.
struct ProjectChanged {};

// Plans every input, refuses those whose outputs collide, then draws. No other thread may be running, since it forks.
Status runInputs(const Run& run);

// Runs the job on each line of `file`, or of standard input for "-".
Status runBatch(const Run& run, const std::string& file);

// Reads the pipes among the inputs and textures, before any worker is forked.
void keepPipes(const Overrides& overrides, std::vector<std::string> inputs, double timeoutSeconds);

}  // namespace glshot
