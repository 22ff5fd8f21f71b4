#pragma once

#include <functional>
#include <string>

#include "run/options.h"
#include "run/output/sink.h"
#include "run/report/reporter.h"

// The one job runner, behind render, verify, check and batch.
namespace glshot {

struct Run {
  RunOptions options;
  SinkFactory makeSink;  // empty: check each scene and draw nothing
  bool writes = true;    // whether the sink may write to SizePlan::path, which then must not be a file that is read
  std::function<Reporters()> makeReporters;       // called again each time that --watch draws
  std::function<std::string(const Job&)> nameOf;  // optional: gives a job another NAME
};

// Plans every input, refuses outputs that collide, then draws. No other thread may be running, since it forks.
Status runInputs(const Run& run);

// Runs the job on each line of `file`, or of standard input for "-".
Status runBatch(const Run& run, const std::string& file);

}  // namespace glshot
