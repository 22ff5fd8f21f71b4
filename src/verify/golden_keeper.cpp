#include "verify/golden_keeper.h"

#include <list>

#include "base/atomic_file.h"
#include "base/hash.h"
#include "base/text.h"
#include "image/decode.h"
#include "verify/suites.h"
#include "verify/unclaimed.h"

namespace glshot {
namespace {

namespace fs = std::filesystem;

Diagnostic nothingToCheck(const std::string& input) {
  return {Status::BadInput, {input}, "nothing to check: no frame has a golden, and no scene has an \"expect\" list"};
}

// Suggests the golden of that name in a sub-folder, or of a variant or frame, before a slip of the fingers.
Error noSuchGolden(const std::string& wanted, std::span<const std::string> names) {
  const std::string stem = Path(wanted).replace_extension().filename();
  const auto like = std::ranges::find_if(
      names, [&](const Path& name) { return (name.filename().string() + "_").starts_with(stem + "_"); });
  return badInput({}, "--only {}: no scene has a golden of this name{}", wanted,
                  like != names.end() ? fmt::format("; did you mean \"{}\"?", *like) : didYouMean(wanted, names));
}

// Finds the stale golden that a missing one equals, as after its scene was renamed.
class Renames {
 public:
  explicit Renames(std::span<const Unclaimed> unclaimed) {
    for (const Unclaimed& one : unclaimed) {
      if (!one.isStale) continue;
      const StoredGolden& golden = *one.golden;
      ErrorList().attempt([&] {
        const uint64_t pixels = digestOfPixels(readImage(golden.path));
        candidates_[{pixels, "*" + golden.stem.substr(golden.sceneName.size())}].push_back(&golden);
        candidates_[{pixels, golden.sceneName + "*"}].push_back(&golden);
      });
    }
  }

  // Plain pictures are often equal by chance, so the scene's name or else the rest must be the same too. Each golden is
  // given out once.
  const StoredGolden* take(const Job& job, const Verdict& missing) {
    const std::string scene = job.sceneName();
    for (const std::string& pattern : {"*" + missing.name.substr(scene.size()), scene + "*"}) {
      for (auto& equal = candidates_[{missing.pixelDigest, pattern}]; !equal.empty(); equal.pop_front()) {
        if (taken_.insert(equal.front()).second) return equal.front();
      }
    }
    return nullptr;
  }

  [[nodiscard]] bool wasTaken(const StoredGolden* golden) const { return taken_.contains(golden); }

 private:
  std::map<std::pair<uint64_t, std::string>, std::list<const StoredGolden*>> candidates_;
  std::set<const StoredGolden*> taken_;
};

// The later folders of a chain belong to other runs. There, a renamed scene's old golden is all that it has.
bool isPrunable(const Unclaimed& one) {
  return one.isStale && one.golden->isInFirstFolder && one.reach == Unclaimed::Reach::GivenFolder;
}

std::string_view adviceOn(const Unclaimed& one, const RunOptions& options) {
  if (!one.isStale) return "glshot cannot tell that it is stale, so --prune keeps it";
  if (!options.match.empty() && !options.isFromProject("match")) return "it is stale, and you may delete it";
  if (!one.golden->isInFirstFolder) return "--prune deletes it if that folder comes first";
  return isPrunable(one) ? "--prune deletes it" : "--prune deletes it in a run over its scene's folder";
}

bool mayUpdate(const JobResult& result) {
  return result.outcome() != Outcome::Error && std::ranges::none_of(result.verdicts, &Verdict::failedExpectation);
}

class GoldenKeeper : public RunPolicy {
 public:
  GoldenKeeper(const VerifyOptions& options, const StagingFolder* staging)
      : options_(options), staging_(staging), stored_(options.goldenFolders, options.run.inputs) {}

  void name(std::vector<PlannedJob>& jobs) override { nameBySuite(jobs, stored_, options_.run); }

  void planned(std::span<PlannedJob> jobs) override {
    requireChecks(jobs);
    const bool hasFolder = std::ranges::any_of(options_.run.inputs, isFolder);
    listsUnclaimed_ = options_.prune || options_.failsOnUnclaimed || (hasFolder && options_.only.isEmpty());
    if (listsUnclaimed_ || lacksGolden(jobs)) unclaimed_ = findUnclaimed(stored_.all(), jobs, options_.run);
    for (PlannedJob& planned : jobs) {
      inputFolders_.add(planned.plan);
      // A golden that is accepted in another terminal changes the verdict too.
      if (!options_.run.watch || options_.update) continue;
      forEachGolden({&planned, 1}, [&](const Job&, const std::string& name) {
        for (const std::string& path : options_.pathsOfGolden(name)) planned.plan.watched.emplace(path, stampOf(path));
      });
    }
  }

  void settle(JobResult& result) override {
    // As each input's own error, it reaches --json, --junit and --report too.
    if (isPointless_ && result.inspected.findings.empty()) result.errors.push_back(nothingToCheck(result.job.label));
    if (staging_) return update(result);
    for (Verdict& verdict : result.verdicts) {
      if (verdict.outcome != Outcome::Missing) continue;
      const StoredGolden* earlier = earlierNameOf(result.job, verdict);
      if (earlier) {
        verdict.message += fmt::format(", but the picture equals {}, which no scene claims: the scene seems renamed",
                                       earlier->path.string());
      }
      if (!mayUpdate(result)) continue;
      verdict.message += !earlier                   ? "; --update writes it"
                         : earlier->isInFirstFolder ? ", and --update moves its golden"
                                                    : ", and --update moves its golden if that folder comes first";
    }
  }

  void conclude(RunSummary& summary) override {
    if (isPointless_ && summary.jobs == 0) summary.diagnostics.push_back(nothingToCheck(""));
    summary.diagnostics.insert(summary.diagnostics.end(), unmetOnly_.begin(), unmetOnly_.end());
    for (const Path& folder : std::span(options_.goldenFolders).subspan(1)) {
      if (!isFolder(folder)) summary.diagnostics.push_back(warning(Location::ofFile(folder), "no such golden folder"));
    }
    if (listsUnclaimed_) dealWithUnclaimed(summary);
  }

 private:
  [[nodiscard]] bool lacksGolden(std::span<const PlannedJob> jobs) const {
    bool lacks = false;
    forEachGolden(jobs, [&](const Job&, const std::string& name) {
      lacks = lacks || std::ranges::all_of(options_.pathsOfGolden(name), isGone);
    });
    return lacks;
  }

  void dealWithUnclaimed(RunSummary& summary) {
    const auto farthest = options_.failsOnUnclaimed ? Unclaimed::Reach::AllThatIsLeft : Unclaimed::Reach::GivenFolder;
    std::erase_if(unclaimed_, [&](const Unclaimed& one) {
      return one.reach > farthest || (renames_ && renames_->wasTaken(one.golden) && one.golden->isInFirstFolder);
    });
    const bool prunes = options_.prune && summary.status == Status::Ok &&
                        (!options_.failsOnUnclaimed || std::ranges::all_of(unclaimed_, isPrunable));
    if (options_.prune && !prunes)
      summary.diagnostics.push_back(warning({}, "--prune deleted nothing, because the run failed"));
    for (const Unclaimed& one : unclaimed_) {
      const std::string path = one.golden->path;
      if (prunes && isPrunable(one)) {
        if (remove(path, summary.diagnostics)) summary.remarks.push_back("pruned " + path);
        continue;
      }
      summary.remarks.push_back(
          fmt::format("unclaimed {}: no scene has this golden; {}", path, adviceOn(one, options_.run)));
      if (!options_.failsOnUnclaimed) continue;
      summary.failedGoldens.push_back(path);
      summary.status = std::max(summary.status, Status::Mismatch);
    }
  }

  // By the plans, since a shard may rightly have nothing to check.
  void requireChecks(std::span<const PlannedJob> jobs) {
    bool hasChecks = options_.run.inspect.sanitizes;
    for (const PlannedJob& planned : jobs) {
      if (!planned.plan.errors.empty()) return;  // its own error says more
      hasChecks = hasChecks || std::ranges::any_of(planned.plan.variants, &VariantPlan::hasExpectations);
    }
    std::vector<std::string> names;
    forEachGolden(jobs, [&](const Job&, const std::string& name) {
      hasChecks = true;
      if (!options_.only.isEmpty()) names.push_back(name);
    });
    isPointless_ = !hasChecks;
    const std::optional<std::string> unmet = options_.only.firstUnmet(names);
    if (!unmet) return;
    unmetOnly_ = noSuchGolden(*unmet, names).diagnostics();
    if (!options_.run.watch) throw Error(unmetOnly_);
  }

  const StoredGolden* earlierNameOf(const Job& job, const Verdict& verdict) {
    if (verdict.outcome != Outcome::Missing) return nullptr;
    if (!renames_) renames_.emplace(unclaimed_);
    return renames_->take(job, verdict);
  }

  [[nodiscard]] std::string destinationOf(const Verdict& verdict) const {
    return options_.pathsOfGolden(verdict.name).front();
  }

  void update(JobResult& result) {
    for (Verdict& verdict : result.verdicts) {
      const Path path = destinationOf(verdict);
      if (verdict.update != Update::Staged || !inputFolders_.hold(path)) continue;
      if (auto objection = objectionToReplacing(path, result.job.label)) verdict.fail(Error({*objection}));
    }
    const bool isSound = mayUpdate(result);
    for (Verdict& verdict : result.verdicts) {
      if (verdict.update == Update::Staged) {
        if (isSound && result.errors.empty()) install(verdict, result);
        std::error_code ignored;
        fs::remove(staging_->placeFor(destinationOf(verdict)), ignored);
      }
      if (!verdict.golden.empty() && (verdict.outcome == Outcome::Missing || verdict.outcome == Outcome::Mismatch)) {
        verdict.message += "\nnot updated, because the scene has an error or a failed expect";
      }
    }
  }

  // A moved golden is written afresh, since its record must name the new scene.
  void install(Verdict& verdict, JobResult& result) try {
    verdict.golden = destinationOf(verdict);
    writeFile(verdict.golden, readFile(staging_->placeFor(verdict.golden), limits::kImageFileBytes));
    result.outputs.push_back({{verdict.golden}, {0, 1}});
    const StoredGolden* earlier = earlierNameOf(result.job, verdict);
    if (earlier && earlier->isInFirstFolder) {
      std::error_code error;
      const fs::perms mode = fs::status(earlier->path, error).permissions();
      if (!error) fs::permissions(verdict.golden, mode, error);
      if (remove(earlier->path, result.errors)) verdict.movedFrom = earlier->path;
    }
    verdict.update = Update::Written;
    verdict.outcome = Outcome::Ok;
    verdict.message.clear();
  } catch (const Error& error) {
    result.errors = error.diagnostics();
    result.errors.front().status = Status::Environment;
  }

  static bool remove(const Path& golden, Diagnostics& errors) {
    std::error_code error;
    fs::remove(golden, error);
    if (error) errors.push_back({Status::Environment, {golden}, "cannot delete the file: " + error.message()});
    return !error;
  }

  const VerifyOptions& options_;
  const StagingFolder* staging_;
  GoldenFolders stored_;
  std::vector<Unclaimed> unclaimed_;
  InputFolders inputFolders_;
  std::optional<Renames> renames_;
  Diagnostics unmetOnly_;
  bool listsUnclaimed_ = false;
  bool isPointless_ = false;
};

}  // namespace

StagingFolder::StagingFolder() {
  std::error_code error;
  std::string pattern = fs::temp_directory_path(error) / "glshot-goldens-XXXXXX";
  if (!error && !mkdtemp(pattern.data())) error = {errno, std::generic_category()};
  if (error) throw environmentFailure({}, "cannot make a temporary folder: {}; set TMPDIR", error.message());
  folder_ = pattern;
}

StagingFolder::~StagingFolder() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

Path StagingFolder::placeFor(const std::string& golden) const {
  return folder_ / fmt::format("{:016x}", hashBytes(golden));
}

std::unique_ptr<RunPolicy> makeGoldenKeeper(const VerifyOptions& options, const StagingFolder* staging) {
  return std::make_unique<GoldenKeeper>(options, staging);
}

}  // namespace glshot
