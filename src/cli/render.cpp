#include "cli/report_options.h"
#include "cli/run_options.h"
#include "run/output/sink.h"
#include "run/report/reporters.h"
#include "run/runner.h"

namespace glshot {

Command renderCommand() {
  const auto options = std::make_shared<RunOptions>();
  Command command{"render", "Draw one frame or many, and write them", {inputsArgument(*options)}};
  command.groups = runOptionGroups(*options);
  command.groups.insert(command.groups.begin(), outputOptionGroup(options->output));
  command.groups.insert(command.groups.end() - 1, inspectOptionGroup(options->inspect));
  command.argumentsAreOptional = true;
  command.runOptions = options.get();
  command.examples = {"glshot render scene.json -o picture.png",
                      "glshot render plasma.frag --size 1920x1080 --frames 120 -o plasma.mp4",
                      "glshot render models --match '*.glb' --size 256x256 --samples 4 -o thumbnails/",
                      "glshot render blur.json --texture u_tex0=photos --format jpg -o blurred/"};
  command.run = [options] {
    return runInputs(
        {*options, makeOutputSink, PathUse::Output, [&] { return listingReporters(*options, "rendered"); }});
  };
  return command;
}

}  // namespace glshot
