#include "verify/verify.h"

#include <algorithm>
#include <array>

#include "cli/run_options.h"
#include "cli/tolerance_options.h"
#include "cli/values.h"
#include "image/decode.h"
#include "run/plan/inputs.h"
#include "verify/report/accept_command.h"

namespace glshot {
namespace {

using Text = const std::string&;
using Names = std::set<std::string, std::less<>>;

// These steer the run, and a suggested command leaves them out.
const Names kNotRepeated{"--match", "--shard", "--jobs", "--watch", "--trace", "--json"};
// Of the options that render shares, only these leave the set of pictures as the scenes give it.
const Names kAllowedWithPrune{"-I", "--include", "--device", "--jobs", "--timeout", "--trace", "--json"};

struct VerifyArguments {
  VerifyOptions options;
  std::vector<std::string> barsPrune;  // the options given that do
};

// Makes the group's options note, when they are given, how they were typed.
OptionGroup noted(OptionGroup group, VerifyArguments& arguments, bool changesPictures) {
  for (Option& option : group.options) {
    option.set = [&arguments, changesPictures, set = option.set, isFlag = option.valueName.empty(),
                  name = option.names.substr(option.names.rfind(',') + 1)](Text value) {
      set(value);
      if (changesPictures && !kAllowedWithPrune.contains(name)) arguments.barsPrune.push_back(name);
      if (kNotRepeated.contains(name)) return;
      isFlag ? arguments.options.repeatedWords.push_back(name)
             : appendOption(arguments.options.repeatedWords, name, value);
    };
  }
  return group;
}

Path parsePath(Text text) {
  if (text.empty()) throw BadValue("a path");
  return text;
}

// With its file forgotten, --junit takes the input that follows it.
Path parseJunitPath(Text text) {
  if (text == "-" || text == "/dev/stdout" || hasInputExtension(text) || hasImageExtension(text)) {
    throw BadValue("the name of an XML file to write, such as results.xml");
  }
  return parsePath(text);
}

OptionGroup goldenGroup(VerifyOptions& options) {
  return {"Goldens and reports",
          {{"--golden", "DIR", "The folder of golden images (default: golden)",
            [&](Text path) { options.goldenFolder = parsePath(path); }},
           flag("--update", "Write the goldens that are missing or failing", options.update),
           {"--only", "NAME", "Compare or update only this golden, such as blur_dark_0003",
            [&](Text name) { options.only.insert(name); }, Option::Count::Repeated},
           flag("--prune", "Delete goldens whose scene, variant or frame is gone", options.prune),
           {"--report", "DIR", "Write a page that shows each failure",
            [&](Text path) { options.reportFolder = parsePath(path); }},
           {"--junit", "FILE", "Write JUnit XML", [&](Text path) { options.junitFile = parseJunitPath(path); }}}};
}

Status run(VerifyArguments& arguments) {
  removeEarlierReports(arguments.options);
  if (!arguments.options.only.empty()) arguments.barsPrune.emplace_back("--only");
  if (arguments.options.prune && !arguments.barsPrune.empty()) {
    throw badInput({},
                   "--prune cannot be used with {}, which changes the pictures that are drawn; prune in a plain run",
                   arguments.barsPrune.front());
  }
  return verifyInputs(arguments.options);
}

}  // namespace

Command verifyCommand() {
  const auto arguments = std::make_shared<VerifyArguments>();
  VerifyOptions& options = arguments->options;
  std::vector groups{goldenGroup(options),
                     noted(toleranceOptionGroup(options.run.overrides.tolerance), *arguments, false)};
  for (OptionGroup& group : runOptionGroups(options.run)) groups.push_back(noted(std::move(group), *arguments, true));
  return {.name = "verify",
          .summary = "Draw, then compare with golden images and each scene's expect list",
          .arguments = {inputsArgument(options.run)},
          .groups = std::move(groups),
          .examples = {"glshot verify scenes --update", "glshot verify scenes --report report --junit results.xml",
                       "glshot verify scenes --match deep/blur.json --tolerance 2"},
          .run = [arguments] { return run(*arguments); },
          .refused = [arguments] { removeEarlierReports(arguments->options); }};
}

}  // namespace glshot
