#include "cli/run_options.h"
#include "run/report/reporters.h"
#include "run/runner.h"

namespace glshot {

Command checkCommand() {
  const auto options = std::make_shared<RunOptions>(RunOptions{.timeoutSeconds = kDefaultTimeoutSeconds});
  Command command{"check", "Validate and compile, writing nothing", {inputsArgument(*options)}};
  command.groups = runOptionGroups(*options);
  command.groups.insert(
      command.groups.begin(),
      {"Checking",
       {flag("--portable", "Refuse what WebGL or a strict ES driver refuses", options->overrides.portable)}});
  command.groups.back().options.push_back(
      action({"--resume", "", "No effect, as nothing is written", [](const auto&) {}}));
  command.argumentsAreOptional = true;
  command.runOptions = options.get();
  command.examples = {"glshot check scenes", "glshot check effect.frag -D QUALITY=2 -I lygia --watch",
                      "glshot check filters --portable"};
  command.run = [options] {
    return runInputs({*options, nullptr, PathUse::None, [&] { return listingReporters(*options, "checked"); }});
  };
  return command;
}

}  // namespace glshot
