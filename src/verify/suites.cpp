#include "verify/suites.h"

#include <cassert>
#include <ranges>
#include <unordered_map>
#include <unordered_set>

namespace glshot {
namespace {

namespace fs = std::filesystem;

using Folders = std::unordered_set<std::string>;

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
      if (golden.record) add(golden, *golden.record);
    }
    // Of two goldens of one scene, that of the larger suite counts.
    for (const auto& [scene, names] : namesByScene_) {
      for (const std::string& name : names) {
        const std::optional<Path> root = StoredGolden::rootOf(scene, name);
        if (!root) continue;
        roots_.insert(*root);
        break;
      }
    }
  }

  // `views` are of `scene`. Nothing if the goldens do not say.
  std::optional<std::string> nameOf(const Path& scene, std::span<const View> views) {
    if (auto name = recordedName(scene, views)) return name;
    if (auto name = nameBelow(roots_, views)) return name;
    if (auto name = nameInMovedSuite(views)) return name;
    return nameBelow(emptiedRoots_, views);
  }

 private:
  struct LongerFirst {
    bool operator()(const std::string& a, const std::string& b) const {
      return a.size() != b.size() ? a.size() > b.size() : a < b;
    }
  };

  void add(const StoredGolden& golden, const GoldenRecord& record) {
    if (!golden.sceneIsGone) {
      namesByScene_[record.scene].insert(golden.sceneName);
      return;
    }
    const Path scene = golden.sceneName + record.scene.extension().string();
    lostScenes_[*scene.begin()].insert(scene);
    if (const std::optional<Path> root = golden.root()) emptiedRoots_.insert(*root);
  }

  static std::optional<std::string> nameBelow(const Folders& roots, std::span<const View> views) {
    const auto view = std::ranges::find_if(views, [&](const View& one) { return roots.contains(one.root); });
    return view == views.end() ? std::nullopt : std::optional(view->name);
  }

  // A name counts only if it leads to the scene. That of a copy, or within another golden folder, does not.
  std::optional<std::string> recordedName(const Path& scene, std::span<const View> views) const {
    const auto found = namesByScene_.find(scene);
    if (found == namesByScene_.end()) return std::nullopt;
    for (const std::string& name : found->second) {
      if (std::ranges::count(views, name, &View::name) > 0) return name;
    }
    // It may have been written through a link in the suite that was not typed this time.
    for (const std::string& name : found->second) {
      const auto leadsThere = [&](const Path& root) {
        return canonicalScene(root / (name + scene.extension().string())) == scene;
      };
      if (std::ranges::any_of(roots_, leadsThere)) return name;
    }
    return std::nullopt;
  }

  // Records break when only the scenes or only the goldens move. The root is then where most of the lost scenes are.
  std::optional<std::string> nameInMovedSuite(std::span<const View> views) {
    std::optional<std::string> name;
    size_t most = 1;
    for (const View& view : lostScenes_.empty() ? std::span<const View>() : views) {
      if (lostScenesBelow(view.root) < most) continue;
      most = lostScenesBelow(view.root);
      name = view.name;
    }
    return name;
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

  std::unordered_map<std::string, std::set<std::string, LongerFirst>> namesByScene_;
  Folders roots_;
  Folders emptiedRoots_;                                        // known from scenes that are gone
  std::unordered_map<std::string, std::set<Path>> lostScenes_;  // from their roots, by the path's first part
  std::unordered_map<std::string, size_t> lostCounts_;
};

class Namer {
 public:
  Namer(std::span<const PlannedJob> jobs, std::span<const StoredGolden> goldens, const RunOptions& options)
      : suites_(goldens) {
    for (const Path input : options.isFromProject("inputs") ? options.project->inputs : std::vector<std::string>()) {
      givenRoots_.insert(realPath(isFolder(input) ? input : input.parent_path()));
    }
    for (const auto& [job, plan] : jobs) {
      if (plan.errors.empty()) givenRoots_.insert(viewer_.realFolder(givenRootOf(job)));
    }
  }

  void name(Job& job) {
    Path scene = job.input.path;
    std::vector<View> views = viewer_.viewsOf(scene);
    job.recordedScene = views.front().root / scene.filename();
    std::optional<std::string> name = suites_.nameOf(job.recordedScene, views);
    // Within a suite, a link is a scene of its own. From outside, it is one more way to type a path.
    if (std::error_code error; !name && job.folder.empty() && fs::is_symlink(scene, error)) {
      scene = realPath(scene);
      name = suites_.nameOf(scene, viewer_.viewsOf(scene));
      if (name) job.recordedScene = scene;
    }
    job.name = (name ? *name : nameBelowGivenRoot(views)) + job.imageName;
  }

 private:
  static Path givenRootOf(const Job& job) {
    return job.folder.empty() ? fs::absolute(job.input.path).parent_path() : fs::absolute(job.folder);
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

  Viewer viewer_;
  Suites suites_;
  Folders givenRoots_;
};

}  // namespace

void nameBySuite(std::vector<PlannedJob>& jobs, std::span<const StoredGolden> goldens, const RunOptions& options) {
  Namer namer(jobs, goldens, options);
  std::unordered_set<std::string> seen;
  for (auto& [job, plan] : jobs) {
    if (plan.errors.empty()) namer.name(job);
  }
  std::erase_if(jobs, [&](const PlannedJob& planned) {
    const Job& job = planned.job;
    return planned.plan.errors.empty() && !seen.insert(fmt::format("{:?} {:?} {}", job.recordedScene, job.name,
                                                                   fmt::join(std::views::values(job.textures), "\n")))
                                               .second;
  });
}

}  // namespace glshot
