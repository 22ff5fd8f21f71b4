#include "verify/eval.h"

#include "cli/report_options.h"
#include "cli/run_options.h"
#include "glsl/source/token.h"

namespace glshot {
namespace {

// Those of the other commands that mean something without a picture.
constexpr std::string_view kOptionsOfEval =
    "--time --set --texture --define --include --glsl --precision --device --timeout --trace --json";

}  // namespace

Command evalCommand() {
  const auto options = std::make_shared<RunOptions>(RunOptions{.timeoutSeconds = kDefaultTimeoutSeconds});
  Overrides& overrides = options->overrides;
  const auto addingTo = [](std::vector<std::string>& list) {
    return [&list](const std::string& text) { list.push_back(text); };
  };
  Command command{"eval",
                  "Print the value of a GLSL expression",
                  {{"FILE", "", "A library of functions, which needs no main", addingTo(overrides.libraries),
                    Option::Count::Repeated}}};
  command.argumentsAreOptional = true;
  command.groups = {{"Expressions",
                     {action({"-e,--expression", "EXPRESSION", "What to evaluate. Repeat it for several",
                              addingTo(overrides.expressions), Option::Count::Repeated})}}};
  for (OptionGroup& group : runOptionGroups(*options)) {
    std::erase_if(group.options,
                  [](const Option& option) { return !glsl::isListed(option.longName(), kOptionsOfEval); });
    if (!group.options.empty()) command.groups.push_back(std::move(group));
  }
  command.groups.insert(command.groups.end() - 1, inspectOptionGroup(options->inspect, false));
  command.examples = {"glshot eval -e 'smoothstep(0.0, 1.0, 0.25)'",
                      "glshot eval color.glsl -e 'rgb2hsv(vec3(1, 0, 0))' -e 'luma(vec3(0.5))' --json"};
  command.run = [options] {
    if (options->overrides.expressions.empty())
      throw badInput({}, "eval needs an expression, as in -e 'mix(0.0, 8.0, 0.25)'\nSee \"glshot eval --help\".");
    return evaluateExpressions(*options);
  };
  return command;
}

}  // namespace glshot
