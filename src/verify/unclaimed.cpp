#include <algorithm>
#include <map>
#include <set>
#include <unordered_set>

#include "base/file.h"
#include "run/plan/collisions.h"
#include "run/report/terminal.h"
#include "verify/report/report_images.h"
#include "verify/report/reporters.h"

namespace glshot {
namespace {

namespace fs = std::filesystem;

struct Unclaimed {
  Path golden;
  bool isStale = false;  // its own record proves that no run will ask for it again
};

// The PNG files below the folder that no scene has as a golden or reads, in sorted order.
std::vector<Path> filesLeftOver(const Path& folder, std::span<const PlannedJob> jobs) {
  std::unordered_set<uint64_t> used;
  forEachGolden(
      jobs, [&](const Job&, const SizePlan& sizePlan, int frame) { used.insert(identityOf(sizePlan.path.at(frame))); });
  for (const PlannedJob& planned : jobs) used.insert(planned.plan.reads.begin(), planned.plan.reads.end());

  std::vector<Path> files;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error);
       !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    const Path& path = entry->path();
    if (lowerCaseExtension(path) != ".png" || isReportFile(path)) continue;
    if (!used.contains(identityOf(path))) files.push_back(path);
  }
  std::ranges::sort(files);
  return files;
}

// Tells a scene that was deleted from one whose recorded path broke when its folder, or the goldens', was moved.
class Moves {
 public:
  // A claimed golden that records a scene that is gone shows where that scene's folder went.
  explicit Moves(std::span<const PlannedJob> jobs) {
    forEachGolden(jobs, [&](const Job& job, const SizePlan& sizePlan, int frame) {
      const auto origin = readOrigin(sizePlan.path.at(frame));
      if (!origin || !isGone(origin->scene)) return;
      Path from = origin->scene;
      for (Path to = canonicalScene(job.input.path); from.has_filename() && from.filename() == to.filename();) {
        from = from.parent_path();
        to = to.parent_path();
        folders_.emplace(from, to);
      }
    });
  }

  [[nodiscard]] Path follow(const Path& scene) const {
    if (!isGone(scene)) return scene;
    for (const auto& [from, to] : folders_) {
      Path moved = (to / scene.lexically_relative(from)).lexically_normal();
      if (!isGone(moved)) return moved;
    }
    return scene;
  }

 private:
  std::set<std::pair<Path, Path>> folders_;
};

// Whether `golden` is one that this job would have written, by this very name, when its scene was different.
bool isOutgrown(const Path& golden, const GoldenOrigin& origin, const PlannedJob& owner) {
  const auto isNamed = [&](bool isSequence) {
    return golden == owner.job.destination.pathOf(owner.job.name, origin.variant, isSequence).at(origin.frame);
  };
  const auto& variants = owner.plan.variants;
  const bool variantRemains = std::ranges::find(variants, origin.variant, &VariantPlan::suffix) != variants.end();
  return (isNamed(false) || isNamed(true)) && !(variantRemains && origin.framesFromOptions);
}

std::vector<Unclaimed> findUnclaimed(const VerifyOptions& options, std::span<const PlannedJob> jobs) {
  const std::vector<Path> files = filesLeftOver(options.goldenFolder, jobs);
  if (files.empty()) return {};
  std::map<Path, const PlannedJob*> loaded;
  bool sawEveryScene = options.run.match.empty();
  for (const PlannedJob& planned : jobs) {
    if (planned.plan.errors.empty()) loaded[canonicalScene(planned.job.input.path)] = &planned;
    sawEveryScene = sawEveryScene && planned.plan.errors.empty();
  }
  const Moves moves(jobs);
  // With these options a scene claims other goldens than its usual ones, which are none the staler for that.
  const Overrides& given = options.run.overrides;
  if (given.frames || given.firstFrame || given.sizes.size() > 1 || !given.textures.empty()) loaded.clear();

  std::vector<Unclaimed> unclaimed;
  for (const Path& golden : files) {
    const auto origin = readOrigin(golden);
    if (!origin) {
      if (sawEveryScene) unclaimed.push_back({golden});
    } else if (const Path scene = moves.follow(origin->scene); isGone(scene)) {
      unclaimed.push_back({golden, true});
    } else if (const auto owner = loaded.find(scene); owner != loaded.end()) {
      unclaimed.push_back({golden, isOutgrown(golden, *origin, *owner->second)});
    }
  }
  return unclaimed;
}

class UnclaimedReporter : public Reporter {
 public:
  explicit UnclaimedReporter(const VerifyOptions& options) : options_(options) {}

  void planned(std::span<const PlannedJob> jobs) override {
    const bool hasFolder = std::ranges::any_of(jobs, [](const PlannedJob& one) { return !one.job.folder.empty(); });
    if (options_.prune || (hasFolder && options_.only.empty())) unclaimed_ = findUnclaimed(options_, jobs);
  }

  void finish(RunSummary& summary) override {
    const bool prunes = options_.prune && summary.status < Status::BadInput;
    if (options_.prune && !prunes) {
      printDiagnostics({{Status::BadInput, {}, "--prune deleted nothing, because the run had an error"}});
    }
    for (const auto& [golden, isStale] : unclaimed_) {
      if (prunes && isStale) {
        prune(golden, summary);
      } else {
        print(fmt::format("unclaimed {}: no scene has this golden; {}", golden.string(),
                          isStale ? "--prune deletes it" : "glshot cannot tell that it is stale, so --prune keeps it"));
      }
    }
  }

 private:
  void prune(const Path& golden, RunSummary& summary) const {
    std::error_code error;
    fs::remove(golden, error);
    if (!error) return print("pruned " + golden.string());
    printDiagnostics({{Status::Environment, {golden}, "cannot delete the file: " + error.message()}});
    summary.status = Status::Environment;
  }

  // With --json, standard output has one line for each input and nothing else.
  void print(std::string_view line) const { options_.run.json ? printNotice(line) : printResult(line); }

  const VerifyOptions& options_;
  std::vector<Unclaimed> unclaimed_;
};

}  // namespace

std::unique_ptr<Reporter> makeUnclaimedReporter(const VerifyOptions& options) {
  return std::make_unique<UnclaimedReporter>(options);
}

}  // namespace glshot
