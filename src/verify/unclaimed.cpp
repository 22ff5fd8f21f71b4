#include "verify/unclaimed.h"

#include <unordered_map>
#include <unordered_set>

#include "run/plan/collisions.h"

namespace glshot {
namespace {

std::optional<Path> rootOf(const Job& job) { return StoredGolden::rootOf(job.recordedScene, job.sceneName()); }

bool liesBelowAny(Path path, const std::unordered_set<std::string>& folders) {
  while (path.has_relative_path()) {
    path = path.parent_path();
    if (folders.contains(path)) return true;
  }
  return false;
}

class UnclaimedFinder {
 public:
  UnclaimedFinder(std::span<const PlannedJob> jobs, const RunOptions& options)
      : sawEveryScene_(options.match.empty() || options.isFromProject("match")) {
    for (const PlannedJob& planned : jobs) add(planned);
    forEachGolden(jobs, [&](const Job& job, const std::string& name) { claims_[name] = &job; });
    for (const std::string& input : options.inputs) {
      if (isFolder(input)) verifiedFolders_.insert(realPath(input));
    }
    // With these options a scene claims other goldens than its usual ones, which are none the staler for that.
    const Overrides& given = options.overrides;
    if (given.frames || given.firstFrame || given.sizes.size() > 1 || !given.textures.empty()) loaded_.clear();
  }

  std::vector<Unclaimed> find(std::span<const StoredGolden> goldens) {
    std::vector<const StoredGolden*> leftOver;
    for (const StoredGolden& golden : goldens) {
      const auto claim = claims_.find(golden.stem);
      if (claim == claims_.end()) {
        leftOver.push_back(&golden);
      } else if (golden.sceneIsGone) {
        noteMove(golden, *claim->second);
      }
    }
    // A link may lead to a file that goes by another name here.
    for (const StoredGolden& golden : leftOver.empty() ? std::span<const StoredGolden>() : goldens) {
      if (claims_.contains(golden.stem)) inUse_.insert(identityOf(golden.path));
    }
    std::vector<Unclaimed> unclaimed;
    for (const StoredGolden* golden : leftOver) {
      if (inUse_.contains(identityOf(golden->path))) continue;
      if (const std::optional<Unclaimed> one = judge(*golden)) unclaimed.push_back(*one);
    }
    return unclaimed;
  }

 private:
  struct Loaded {
    std::string name;
    std::unordered_set<std::string> variants;
  };

  void add(const PlannedJob& planned) {
    const auto& [job, plan] = planned;
    inUse_.insert(plan.reads.begin(), plan.reads.end());
    sawEveryScene_ = sawEveryScene_ && plan.errors.empty();
    if (!plan.errors.empty()) return;
    Loaded& loaded = loaded_[job.recordedScene] = {job.name};
    for (const VariantPlan& variant : plan.variants) loaded.variants.insert(variant.suffix);
    if (const std::optional<Path> root = rootOf(job)) roots_.insert(*root);
    if (job.folder.empty()) return;
    const std::string name = job.sceneName();
    const std::string inFolder = Path(job.input.path).lexically_relative(job.folder).replace_extension();
    if (name.ends_with(inFolder))
      verifiedNames_.insert(Path(name.substr(0, name.size() - inFolder.size())).parent_path());
  }

  // A claimed golden whose whole suite is gone from where its record says shows where that suite went.
  void noteMove(const StoredGolden& golden, const Job& claimant) {
    const std::optional<Path> from = golden.root();
    const std::optional<Path> to = rootOf(claimant);
    if (from && to && isGone(*from)) moves_.emplace(*from, *to);
  }

  [[nodiscard]] std::optional<Unclaimed> judge(const StoredGolden& golden) const {
    const std::optional<Path> recordedRoot = golden.root();
    if (!golden.record || !recordedRoot) return judgeWithoutRoot(golden);
    const auto move = moves_.find(*recordedRoot);
    const Path& root = move == moves_.end() ? *recordedRoot : move->second;
    const Path scene = root / (golden.sceneName + golden.record->scene.extension().string());
    if (isGone(scene)) {
      const bool wasVerified = liesBelowAny(scene, verifiedFolders_);
      // A copy in another folder records a path that leads nowhere, but not from a root of this run.
      const bool isOfThisSuite = roots_.contains(root);
      if (!wasVerified && !isOfThisSuite) return std::nullopt;
      return Unclaimed{&golden, golden.isNamedAsRecorded && isOfThisSuite, wasVerified};
    }
    const auto owner = loaded_.find(scene);
    if (owner == loaded_.end()) return std::nullopt;
    const GoldenRecord& record = *golden.record;
    const bool isOfPlainRun = !golden.isNamedBySize && record.image.empty() && golden.sceneName == owner->second.name &&
                              !(record.framesFromOptions && owner->second.variants.contains(record.variant));
    return Unclaimed{&golden, golden.isNamedAsRecorded && isOfPlainRun};
  }

  // Another tool's file, a copy, or a golden in a golden folder within this one.
  [[nodiscard]] std::optional<Unclaimed> judgeWithoutRoot(const StoredGolden& golden) const {
    if (golden.isNamedAsRecorded && !golden.sceneIsGone) return std::nullopt;
    if (!sawEveryScene_ || !liesBelowAny(golden.stem, verifiedNames_)) return std::nullopt;
    return Unclaimed{&golden};
  }

  bool sawEveryScene_;
  std::unordered_map<std::string, const Job*> claims_;  // by a golden's stem
  std::unordered_set<uint64_t> inUse_;
  std::unordered_map<std::string, Loaded> loaded_;  // by scene
  std::unordered_set<std::string> roots_;
  std::unordered_set<std::string> verifiedFolders_;
  std::unordered_set<std::string> verifiedNames_;  // what those folders are called within the golden folder
  std::map<Path, Path> moves_;
};

}  // namespace

std::vector<Unclaimed> findUnclaimed(std::span<const StoredGolden> goldens, std::span<const PlannedJob> jobs,
                                     const RunOptions& options) {
  return goldens.empty() ? std::vector<Unclaimed>() : UnclaimedFinder(jobs, options).find(goldens);
}

}  // namespace glshot
