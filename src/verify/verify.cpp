#include "verify/verify.h"

#include <algorithm>

#include "run/plan/collisions.h"
#include "run/report/reporters.h"
#include "run/runner.h"
#include "verify/report/accept_command.h"
#include "verify/verify_sink.h"

namespace glshot {

void GoldenFilter::add(const std::string& pattern) {
  if (pattern.find_first_of("*?[\\") == std::string::npos) {
    names_.insert(pattern);
  } else {
    patterns_.push_back(pattern);
    wildcards_.add(pattern);
  }
}

bool GoldenFilter::selects(const std::string& name) const {
  return isEmpty() || names_.contains(name) || !wildcards_.fitting(name).empty();
}

std::optional<std::string> GoldenFilter::firstUnmet(std::span<const std::string> goldens) const {
  std::set<std::string> unmet = names_;
  unmet.insert(patterns_.begin(), patterns_.end());
  for (const std::string& name : goldens) {
    if (names_.contains(name)) unmet.erase(name);
    for (const size_t pattern : wildcards_.fitting(name)) unmet.erase(patterns_[pattern]);
  }
  return unmet.empty() ? std::nullopt : std::optional(*unmet.begin());
}

std::vector<std::string> VerifyOptions::pathsOfGolden(const std::string& name) const {
  std::vector<std::string> paths;
  paths.reserve(goldenFolders.size());
  for (const Path& folder : goldenFolders) paths.push_back(folder / (name + ".png"));
  return paths;
}

Status verifyInputs(const VerifyOptions& options) {
  for (const Path& folder : options.goldenFolders) requireFolderName(folder, "--golden holds a file for each picture");
  std::optional<StagingFolder> staging;
  if (options.update) staging.emplace();
  const StagingFolder* stagingIfAny = staging ? &*staging : nullptr;

  Run run{.options = options.run, .pathUse = options.update ? PathUse::UpdatedGolden : PathUse::Golden};
  run.options.output.path = (options.goldenFolders.front() / "").string();
  run.makePolicy = [&] { return makeGoldenKeeper(options, stagingIfAny); };
  run.makeSink = [&](const SinkContext& context) { return makeVerifySink(context, options, stagingIfAny); };
  run.makeReporters = [&] {
    Reporters reporters = commonReporters(run.options);
    reporters.push_back(makeVerdictReporter({.files = options.reports,
                                             .prints = !options.run.json,
                                             .hasCoverage = options.run.inspect.coverageFile.has_value(),
                                             .shard = options.run.shard,
                                             .acceptCommand = std::bind_front(acceptCommand, std::cref(options))}));
    return reporters;
  };
  return runInputs(run);
}

}  // namespace glshot
