#include "verify/verify.h"

#include <algorithm>

#include "run/plan/collisions.h"
#include "run/plan/folder.h"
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
  }
}

bool GoldenFilter::selects(const std::string& name) const {
  return isEmpty() || names_.contains(name) ||
         std::ranges::any_of(patterns_, [&](const std::string& pattern) { return fitsWildcards(pattern, name); });
}

void GoldenFilter::remove(const std::string& name) {
  names_.erase(name);
  std::erase_if(patterns_, [&](const std::string& pattern) { return fitsWildcards(pattern, name); });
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
                                             .shard = options.run.shard,
                                             .acceptCommand = std::bind_front(acceptCommand, std::cref(options))}));
    return reporters;
  };
  return runInputs(run);
}

}  // namespace glshot
