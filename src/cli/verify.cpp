#include "verify/verify.h"

#include <algorithm>
#include <array>

#include "cli/report_options.h"
#include "cli/run_options.h"
#include "cli/tolerance_options.h"
#include "cli/values.h"
#include "verify/report/accept_command.h"

namespace glshot {
namespace {

using Text = const std::string&;
using Names = std::set<std::string, std::less<>>;

// These steer the run, and a suggested command leaves them out.
const Names kNotRepeated{"--match",
                         "--shard",
                         "--jobs",
                         "--watch",
                         "--trace",
                         "--json",
                         "--golden",
                         "--update",
                         "--only",
                         "--prune",
                         "--fail-on-unclaimed",
                         "--report",
                         "--junit",
                         "--coverage",
                         "--sanitize",
                         "--summary"};
// Of the options that render shares, only these leave the set of pictures as the scenes give it.
const Names kAllowedWithPrune{"--include", "--device", "--jobs", "--timeout", "--trace", "--json", "--no-project"};

OptionGroup goldenGroup(VerifyOptions& options) {
  return {
      "Goldens",
      {{"--golden", "DIR", "The folder of golden images (default: golden). Of several, the first that has one is used",
        [&](Text path) { options.goldenFolders.push_back(parsePath(path)); }, Option::Count::Repeated},
       action(flag("--update", "Write the goldens that are missing or failing", options.update)),
       {"--only", "PATTERN", "Compare or update only these goldens: blur_dark_0003 or 'blur_*'",
        [&](Text pattern) { options.only.add(pattern); }, Option::Count::Repeated},
       action(flag("--prune", "Delete goldens whose scene, variant or frame is gone", options.prune)),
       flag("--fail-on-unclaimed", "Fail if a golden belongs to no scene", options.failsOnUnclaimed)}};
}

struct VerifyArguments {
  VerifyOptions options;
  Names changingPictures;  // the options that can
  std::string barsPrune;   // the first of them that was typed

  void noteTyped(const Option& option, Text value) {
    const std::string name = option.longName();
    if (barsPrune.empty() && changingPictures.contains(name)) barsPrune = name;
    if (!name.starts_with('-') || kNotRepeated.contains(name)) return;
    option.valueName.empty() ? options.repeatedWords.push_back(name) : appendOption(options.repeatedWords, name, value);
  }

  Status run() {
    removeEarlierReports(options.reports);
    if (options.goldenFolders.empty()) options.goldenFolders = {"golden"};
    // What a project sets is its plain run, unless it leaves pictures out.
    if (!options.only.isEmpty()) barsPrune = "--only";
    if (options.run.shard.count > 1) barsPrune = "--shard";
    if (options.prune && !barsPrune.empty()) {
      throw badInput({},
                     "--prune cannot be used with {}, which changes the pictures that are drawn; prune in a plain run",
                     barsPrune);
    }
    return verifyInputs(options);
  }
};

}  // namespace

Command verifyCommand() {
  const auto arguments = std::make_shared<VerifyArguments>();
  VerifyOptions& options = arguments->options;
  std::vector groups{goldenGroup(options), reportOptionGroup(options.reports), inspectOptionGroup(options.run.inspect),
                     toleranceOptionGroup(options.run.overrides.tolerance)};
  for (const OptionGroup& group : runOptionGroups(options.run)) {
    for (const Option& option : groups.emplace_back(group).options) {
      if (!kAllowedWithPrune.contains(option.longName())) arguments->changingPictures.insert(option.longName());
    }
  }
  return {.name = "verify",
          .summary = "Draw, then compare with golden images and each scene's expect list",
          .arguments = {inputsArgument(options.run)},
          .argumentsAreOptional = true,
          .groups = std::move(groups),
          .examples = {"glshot verify scenes --update", "glshot verify scenes --report report --junit results.xml",
                       "glshot verify scenes --match deep/blur.json --tolerance 2",
                       "glshot verify --golden golden-gpu --golden golden --device gpu"},
          .run = [arguments] { return arguments->run(); },
          .refused = [arguments] { removeEarlierReports(arguments->options.reports); },
          .typed = [arguments](const Option& option, Text value) { arguments->noteTyped(option, value); },
          .runOptions = &options.run};
}

}  // namespace glshot
