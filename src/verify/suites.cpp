#include "verify/suites.h"

#include <cassert>
#include <unordered_map>
#include <unordered_set>

namespace glshot {
namespace {

namespace fs = std::filesystem;

// By a folder's real path: what the names of its scenes start with. For a root, that is nothing.
using Prefixes = std::unordered_map<std::string, Path>;

// A scene as seen from one of the folders above it.
struct View {
  std::string root;  // a real path
  std::string name;
};

// Nearest first: the folders above the real file, then those above the path as it was typed, which may pass through a
// link that leads out of its suite.
class Viewer {
 public:
  std::vector<View> viewsOf(const Path& typed) {
    std::vector<View> views;
    const Path absolute = fs::absolute(typed);
    addViews(Path(realFolder(absolute.parent_path())) / absolute.filename(), views);
    addViews(absolute, views);
    return views;
  }

  const std::string& realFolder(const Path& folder) {
    std::string& real = realFolders_[folder];
    return real.empty() ? real = realPath(folder) : real;
  }

 private:
  void addViews(const Path& scene, std::vector<View>& views) {
    std::string name = scene.stem();
    for (Path folder = scene.parent_path();; folder = folder.parent_path()) {
      views.push_back({realFolder(folder), name});
      if (!folder.has_relative_path() || folder.filename() == "..") return;
      if (folder.filename() != ".") name = folder.filename() / name;
    }
  }

  std::unordered_map<std::string, std::string> realFolders_;
};

class Suites {
 public:
  explicit Suites(std::span<const StoredGolden> goldens) {
    for (const StoredGolden& golden : goldens) {
      if (!golden.record) continue;
      if (!golden.sceneIsGone) {
        byScene_[golden.record->scene].emplace(golden.sceneName, &golden);
        continue;
      }
      lostCount_ += lostScenes_[*golden.scenePath.begin()].insert(golden.scenePath).second ? 1 : 0;
      if (golden.root) emptiedRoots_.try_emplace(*golden.root);
    }
    for (const auto& [scene, byName] : byScene_) addRootOf(scene, byName);
  }

  // `views` are of `scene`. A name counts only if it is among them: that of a copy, or within another golden folder,
  // is not.
  [[nodiscard]] std::optional<std::string> recordedName(const Path& scene, std::span<const View> views) const {
    const auto found = byScene_.find(scene);
    if (found == byScene_.end()) return std::nullopt;
    for (const auto& [name, golden] : found->second) {
      if (std::ranges::count(views, name, &View::name) > 0) return name;
    }
    return std::nullopt;
  }

  // Nothing if the goldens do not say. `given` is the scene's name within the folder that was given.
  std::optional<std::string> nameOf(const Path& scene, std::span<const View> views, const std::string& given) {
    if (auto name = recordedName(scene, views)) return name;
    if (auto name = nameBelow(roots_, views)) return name;
    if (auto name = nameBelow(linkedFolders_, views)) return name;
    std::optional<std::string> emptied = nameBelow(emptiedRoots_, views);
    const View* moved = viewFromMovedRoot(views);
    if (moved == nullptr) return emptied;
    // Scenes that went deeper into their root were renamed, unless they went together and that place was given.
    const bool holdsGiven = moved->name.size() >= given.size();
    if (emptied && emptied->size() > moved->name.size())
      return holdsGiven && 2 * lostScenesBelow(moved->root) > lostCount_ ? moved->name : *emptied;
    // While other records hold, a lost scene was most likely deleted, and says nothing of a new suite's sub-folders.
    return holdsGiven || roots_.empty() ? std::optional(moved->name) : std::nullopt;
  }

 private:
  struct LongerFirst {
    bool operator()(const std::string& a, const std::string& b) const {
      return a.size() != b.size() ? a.size() > b.size() : a < b;
    }
  };
  using ByName = std::map<std::string, const StoredGolden*, LongerFirst>;

  // Of two goldens of one scene, that of the larger suite counts.
  void addRootOf(const Path& scene, const ByName& byName) {
    for (const auto& [name, golden] : byName) {
      if (!golden->root) continue;
      roots_.try_emplace(*golden->root);
      if (golden->leadsThroughLink) linkedFolders_.emplace(scene.parent_path(), golden->scenePath.parent_path());
      return;
    }
  }

  static std::optional<std::string> nameBelow(const Prefixes& folders, std::span<const View> views) {
    const auto view = std::ranges::find_if(views, [&](const View& one) { return folders.contains(one.root); });
    return view == views.end() ? std::nullopt : std::optional<std::string>(folders.at(view->root) / view->name);
  }

  // Records break when only the scenes or only the goldens move. The root is then where most of the lost scenes are.
  const View* viewFromMovedRoot(std::span<const View> views) {
    const View* best = nullptr;
    size_t most = 1;
    for (const View& view : lostScenes_.empty() ? std::span<const View>() : views) {
      if (lostScenesBelow(view.root) < most) continue;
      most = lostScenesBelow(view.root);
      best = &view;
    }
    return best;
  }

  size_t lostScenesBelow(const std::string& folder) {
    const auto [count, isNew] = lostCounts_.try_emplace(folder);
    if (!isNew) return count->second;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
      const auto lost = lostScenes_.find(entry->path().filename());
      if (lost == lostScenes_.end()) continue;
      count->second += std::ranges::count_if(lost->second, [&](const Path& scene) { return !isGone(folder / scene); });
    }
    return count->second;
  }

  std::unordered_map<std::string, ByName> byScene_;
  Prefixes roots_;
  Prefixes linkedFolders_;
  Prefixes emptiedRoots_;                                       // known from scenes that are gone
  std::unordered_map<std::string, std::set<Path>> lostScenes_;  // from their roots, by the path's first part
  std::unordered_map<std::string, size_t> lostCounts_;          // by a folder that holds them now
  size_t lostCount_ = 0;
};

class Namer {
 public:
  Namer(std::vector<PlannedJob>& jobs, const RunOptions& options) {
    for (const Path input : options.isFromProject("inputs") ? options.project->inputs : std::vector<std::string>()) {
      givenRoots_.insert(realPath(isFolder(input) ? input : input.parent_path()));
    }
    for (auto& [job, plan] : jobs) {
      if (!plan.errors.empty()) continue;
      jobs_.push_back(&job);
      const Path path = fs::absolute(job.input.path);
      job.recordedScene = viewer_.realFolder(path.parent_path()) / path.filename();
      givenRoots_.insert(viewer_.realFolder(job.folder.empty() ? path.parent_path() : fs::absolute(job.folder)));
    }
  }

  // Reads few records. Fails unless the inputs are lone files that all have goldens.
  bool nameByOwnGoldens(const GoldenFolders& folders) {
    std::unordered_set<std::string> names;
    for (const Job* job : jobs_) {
      if (!job->folder.empty()) return false;
      for (const View& view : viewer_.viewsOf(job->input.path)) names.insert(view.name);
    }
    const std::vector<StoredGolden> goldens = folders.ofScenesNamed(names);
    const Suites suites(goldens);
    return std::ranges::all_of(jobs_, [&](Job* job) {
      const auto name = suites.recordedName(job->recordedScene, viewer_.viewsOf(job->input.path));
      if (name) job->name = *name + job->imageName;
      return name.has_value();
    });
  }

  void nameByAllGoldens(std::span<const StoredGolden> goldens) {
    Suites suites(goldens);
    for (Job* job : jobs_) job->name = nameOf(*job, suites) + job->imageName;
  }

 private:
  std::string nameOf(Job& job, Suites& suites) {
    const std::vector<View> views = viewer_.viewsOf(job.input.path);
    std::string given = nameBelowGivenRoot(views);
    if (auto name = suites.nameOf(job.recordedScene, views, given)) return *name;
    // Within a suite, a link is a scene of its own. From outside, it is one more way to type a path.
    if (std::error_code error; !job.folder.empty() || !fs::is_symlink(job.input.path, error)) return given;
    const Path real = realPath(job.input.path);
    const std::optional<std::string> name = suites.nameOf(real, viewer_.viewsOf(real), real.stem());
    if (!name) return given;
    job.recordedScene = real;
    job.input.path = real.lexically_proximate(realPath("."));  // so that it reads the files beside it
    return *name;
  }

  [[nodiscard]] std::string nameBelowGivenRoot(std::span<const View> views) const {
    const View* outermost = nullptr;
    for (const View& view : views) {
      if (givenRoots_.contains(view.root) && (!outermost || view.root.size() < outermost->root.size()))
        outermost = &view;
    }
    assert(outermost);
    return outermost->name;
  }

  std::vector<Job*> jobs_;
  Viewer viewer_;
  std::unordered_set<std::string> givenRoots_;
};

}  // namespace

void nameBySuite(std::vector<PlannedJob>& jobs, GoldenFolders& goldens, const RunOptions& options) {
  if (Namer namer(jobs, options); !namer.nameByOwnGoldens(goldens)) namer.nameByAllGoldens(goldens.all());
  std::unordered_set<std::string> seen;
  std::erase_if(jobs, [&](const PlannedJob& planned) {
    const Job& job = planned.job;
    std::string identity = job.recordedScene + '\0' + job.name;
    for (const auto& [sampler, image] : job.textures) identity += '\0' + image;
    return planned.plan.errors.empty() && !seen.insert(identity).second;
  });
}

}  // namespace glshot
