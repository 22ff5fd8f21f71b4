#include "cli/report_options.h"
#include "cli/run_options.h"
#include "run/output/sink.h"
#include "run/report/reporters.h"
#include "run/runner.h"

namespace glshot {

Command batchCommand() {
  const auto options = std::make_shared<RunOptions>(RunOptions{.inputs = {"-"}, .json = true});
  Command command{"batch", "Run one JSON job a line, on contexts that stay warm"};
  command.arguments = {{"FILE", "", "The jobs (default: standard input)",
                        [options](const std::string& file) { options->inputs = {file}; }}};
  command.argumentsAreOptional = true;
  command.groups = runOptionGroups(*options);
  command.groups.insert(command.groups.begin(), outputOptionGroup(options->output));
  command.groups.insert(command.groups.end() - 1, inspectOptionGroup(options->inspect, false));
  command.runOptions = options.get();
  command.examples = {"glshot batch jobs.jsonl --jobs 4 --timeout 10",
                      R"(echo '{"id": 7, "scene": "a.json", "output": "a.png", "time": 1.5}' | glshot batch)"};
  command.run = [options] {
    return runBatch({*options, makeOutputSink, PathUse::Output, [&] { return commonReporters(*options); }},
                    options->inputs[0]);
  };
  return command;
}

}  // namespace glshot
