#include "verify/unclaimed.h"

#include <unordered_map>
#include <unordered_set>

#include "run/plan/collisions.h"

namespace glshot {
namespace {

std::optional<Path> rootOfJob(const Job& job) { return rootOf(job.recordedScene, job.sceneName()); }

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
      : sawEveryScene_(options.match.empty() || options.isFromProject("match")),
        isWholeProject_(options.project && options.inputs == options.project->inputs && sawEveryScene_) {
    for (const PlannedJob& planned : jobs) add(planned);
    forEachGolden(jobs, [&](const Job& job, const std::string& name) { claims_[name] = &job; });
    for (const std::string& input : options.inputs) {
      if (isFolder(input)) verifiedFolders_.insert(realPath(input));
    }
    // With these options a scene claims other goldens than its usual ones, which are none the staler for that.
    const Overrides& given = options.overrides;
    claimsUsualGoldens_ = !given.frames && !given.firstFrame && given.sizes.size() <= 1 && given.textures.empty();
  }

  std::vector<Unclaimed> find(std::span<const StoredGolden> goldens) {
    noteRoots(goldens);
    std::vector<const StoredGolden*> leftOver;
    for (const StoredGolden& golden : goldens) {
      if (claims_.contains(golden.stem)) continue;
      leftOver.push_back(&golden);
      if (!golden.root || foldersOfLoneFiles_.empty()) continue;
      const Path scene = sceneOf(golden, *golden.root);
      if (!loaded_.contains(scene) && !isGone(scene)) foldersOfLoneFiles_.erase(scene.parent_path());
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
    if (const std::optional<Path> root = rootOfJob(job)) roots_.insert(*root);
    if (job.folder.empty()) {
      foldersOfLoneFiles_.insert(Path(job.recordedScene).parent_path());
      return;
    }
    const std::string name = job.sceneName();
    const std::string inFolder = Path(job.input.path).lexically_relative(job.folder).replace_extension();
    if (name.ends_with(inFolder))
      verifiedNames_.insert(Path(name.substr(0, name.size() - inFolder.size())).parent_path());
  }

  void noteRoots(std::span<const StoredGolden> goldens) {
    std::unordered_set<std::string> inhabited;
    for (const StoredGolden& golden : goldens) {
      if (golden.root && !golden.sceneIsGone) inhabited.insert(*golden.root);
    }
    for (const StoredGolden& golden : goldens) {
      const auto claim = claims_.find(golden.stem);
      if (claim == claims_.end() || !golden.root) continue;
      if (golden.leadsThroughLink) roots_.insert(*golden.root);
      // A claimed golden whose whole suite is gone from where its record says shows where that suite went.
      if (inhabited.contains(*golden.root)) continue;
      if (const std::optional<Path> root = rootOfJob(*claim->second)) moves_.emplace(*golden.root, *root);
    }
  }

  [[nodiscard]] const Path& afterMove(const Path& root) const {
    const auto move = moves_.find(root);
    return move == moves_.end() ? root : move->second;
  }

  [[nodiscard]] Path sceneOf(const StoredGolden& golden, const Path& root) const {
    const Path scene = afterMove(root) / golden.scenePath;
    return golden.leadsThroughLink ? canonicalScene(scene) : scene;
  }

  [[nodiscard]] std::optional<Unclaimed> judge(const StoredGolden& golden) const {
    if (!golden.record || !golden.root) return judgeWithoutRoot(golden);
    const Path scene = sceneOf(golden, *golden.root);
    if (isGone(scene)) return judgeWithoutScene(golden, afterMove(*golden.root), scene);
    const auto owner = loaded_.find(scene);
    if (owner == loaded_.end() || !claimsUsualGoldens_) return std::nullopt;
    const GoldenRecord& record = *golden.record;
    const bool isOfPlainRun = !golden.isNamedBySize && record.image.empty() && golden.sceneName == owner->second.name &&
                              !(record.framesFromOptions && owner->second.variants.contains(record.variant));
    return Unclaimed{&golden, golden.isNamedAsRecorded && isOfPlainRun};
  }

  [[nodiscard]] std::optional<Unclaimed> judgeWithoutScene(const StoredGolden& golden, const Path& root,
                                                           const Path& scene) const {
    using enum Unclaimed::Reach;
    // A copy in another folder records a path that leads nowhere, but not from a root of this run.
    const bool isOfThisSuite = roots_.contains(root);
    const bool isStale = golden.isNamedAsRecorded && isOfThisSuite;
    if (liesBelowAny(scene, verifiedFolders_) || liesBelowAny(root / golden.scenePath, verifiedFolders_))
      return Unclaimed{&golden, isStale, GivenFolder};
    if (isWholeProject_ && isGone(root)) return Unclaimed{&golden, isStale, AllThatIsLeft};
    if (!isOfThisSuite) return std::nullopt;
    return Unclaimed{&golden, isStale, foldersOfLoneFiles_.contains(scene.parent_path()) ? AllThatIsLeft : Elsewhere};
  }

  // Another tool's file, a copy, or a golden in a golden folder within this one.
  [[nodiscard]] std::optional<Unclaimed> judgeWithoutRoot(const StoredGolden& golden) const {
    if (golden.isNamedAsRecorded && !golden.sceneIsGone) return std::nullopt;
    if (!sawEveryScene_ || !liesBelowAny(golden.stem, verifiedNames_)) return std::nullopt;
    return Unclaimed{&golden};
  }

  bool sawEveryScene_;
  bool isWholeProject_;
  bool claimsUsualGoldens_ = false;
  std::unordered_map<std::string, const Job*> claims_;  // by a golden's stem
  std::unordered_set<uint64_t> inUse_;
  std::unordered_map<std::string, Loaded> loaded_;      // by scene
  std::unordered_set<std::string> roots_;               // of this run
  std::unordered_set<std::string> foldersOfLoneFiles_;  // less those with a scene that the run leaves out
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
