#include "verify/verify.h"

#include "base/file.h"
#include "base/limits.h"
#include "run/plan/collisions.h"
#include "run/plan/folder.h"
#include "run/report/reporters.h"
#include "run/runner.h"
#include "verify/report/reporters.h"
#include "verify/verify_sink.h"

namespace glshot {
namespace {

void removeIfSigned(const Path& file, std::string_view signature) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored)) return;
  // What cannot be read stays, and the reporter that meets it says why.
  ErrorList().attempt([&] {
    if (readFile(file, limits::kJsonBytes).find(signature) == std::string::npos) return;
    std::filesystem::remove(realPath(file), ignored);
  });
}

}  // namespace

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

void removeEarlierReports(const VerifyOptions& options) {
  if (options.junitFile) removeIfSigned(*options.junitFile, kJunitSignature);
  if (options.reportFolder) removeIfSigned(*options.reportFolder / "index.html", kPageSignature);
}

Status verifyInputs(const VerifyOptions& options) {
  for (const Path& folder : options.goldenFolders) requireFolderName(folder, "--golden holds a file for each picture");
  if (options.reportFolder) requireFolderName(*options.reportFolder, "--report holds a page and its pictures");
  std::optional<StagingFolder> staging;
  if (options.update) staging.emplace();
  const StagingFolder* stagingIfAny = staging ? &*staging : nullptr;

  Run run{.options = options.run, .pathUse = options.update ? PathUse::UpdatedGolden : PathUse::Golden};
  run.options.output.path = (options.goldenFolders.front() / "").string();
  run.makePolicy = [&] { return makeGoldenKeeper(options, stagingIfAny); };
  run.makeSink = [&](const SinkContext& context) { return makeVerifySink(context, options, stagingIfAny); };
  run.makeReporters = [&] {
    Reporters reporters = commonReporters(run.options);
    if (!options.run.json) reporters.push_back(makeVerdictPrinter(options));
    if (options.junitFile) reporters.push_back(makeJunitReporter(*options.junitFile));
    if (options.reportFolder) reporters.push_back(makePageReporter(options));
    return reporters;
  };
  return runInputs(run);
}

}  // namespace glshot
