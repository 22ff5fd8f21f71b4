#include "verify/golden_folder.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/parallel.h"
#include "run/plan/destination.h"
#include "run/plan/folder.h"
#include "verify/report/report_images.h"

namespace glshot {
namespace {

void readName(StoredGolden& golden, const GoldenRecord& record) {
  const std::string scene = record.scene.stem();
  golden.sceneName = golden.stem;
  for (const bool hasSize : {false, true}) {
    for (const bool hasFrame : {false, true}) {
      const std::string tail =
          numberedName(record.image + record.variant + (hasSize ? "_" + record.size : ""), hasFrame).at(record.frame);
      if (!golden.stem.ends_with(tail)) continue;
      golden.sceneName = golden.stem.substr(0, golden.stem.size() - tail.size());
      golden.isNamedBySize = hasSize;
      golden.isNamedAsRecorded = Path(golden.sceneName).filename() == scene;
      if (golden.isNamedAsRecorded) return;
    }
  }
  // A record of version 0.1.0 does not name the image from a --texture folder: "blur/cat" is blur.json over cat.jpg.
  const size_t start = ("/" + golden.stem).find("/" + scene + "/");
  if (record.image.empty() && start != std::string::npos)
    golden.sceneName = golden.stem.substr(0, start + scene.size());
}

void fillFromRecord(StoredGolden& golden) {
  golden.record = readRecord(golden.path);
  if (!golden.record) return;
  const Path& scene = golden.record->scene;
  readName(golden, *golden.record);
  golden.sceneIsGone = isGone(scene);
  golden.scenePath = golden.sceneName + scene.extension().string();
  golden.root = rootOf(scene, golden.sceneName);
}

// The roots that are known, and the real paths of the inputs and of all folders above them as they were typed.
std::set<Path> possibleRoots(std::span<const StoredGolden> goldens, std::span<const std::string> inputs) {
  std::set<Path> typed;
  for (const std::string& input : inputs) {
    Path folder = std::filesystem::absolute(isFolder(input) ? Path(input) / "." : Path(input)).parent_path();
    while (typed.insert(folder).second) folder = folder.parent_path();
  }
  std::set<Path> roots;
  std::ranges::transform(typed, std::inserter(roots, roots.end()), realPath);
  for (const StoredGolden& golden : goldens) {
    if (golden.root) roots.insert(*golden.root);
  }
  return roots;
}

// A record holds the scene's real path. For a scene in a linked folder, that does not end in its name.
void findRootsThroughLinks(std::span<StoredGolden> goldens, std::span<const std::string> inputs) {
  std::map<Path, std::vector<StoredGolden*>> byFirstFolder;
  for (StoredGolden& golden : goldens) {
    if (golden.isNamedAsRecorded && !golden.root) byFirstFolder[*golden.scenePath.begin()].push_back(&golden);
  }
  if (byFirstFolder.empty()) return;
  for (const Path& root : possibleRoots(goldens, inputs)) {
    for (const auto& [folder, below] : byFirstFolder) {
      if (!isFolder(root / folder)) continue;
      for (StoredGolden* golden : below) {
        if (!golden->record || canonicalScene(root / golden->scenePath) != golden->record->scene) continue;
        golden->root = root;
        golden->leadsThroughLink = true;
      }
    }
  }
}

}  // namespace

std::optional<Path> rootOf(const Path& scene, const std::string& name) {
  const std::string tail = "/" + name + scene.extension().string();
  if (!scene.native().ends_with(tail)) return std::nullopt;
  return Path(scene.native().substr(0, scene.native().size() - tail.size() + 1)).parent_path();
}

const std::vector<StoredGolden>& GoldenFolders::all() {
  if (all_) return *all_;
  std::vector<StoredGolden> goldens = read([](const std::string&) { return true; });
  findRootsThroughLinks(goldens, inputs_);
  return all_.emplace(std::move(goldens));
}

std::vector<StoredGolden> GoldenFolders::ofScenesNamed(const std::unordered_set<std::string>& names) const {
  return read([&](const std::string& file) {
    for (size_t end = 0; (end = file.find_first_of("_/.", end + 1)) != std::string::npos;) {
      if (names.contains(file.substr(0, end))) return true;
    }
    return false;
  });
}

std::vector<StoredGolden> GoldenFolders::read(const std::function<bool(const std::string&)>& isWanted) const {
  std::vector<StoredGolden> goldens;
  std::vector<Path> reals(folders_.size());
  std::ranges::transform(folders_, reals.begin(), realPath);
  for (size_t index = 0; index < folders_.size(); ++index) {
    const Path& real = reals[index];
    if (!isFolder(real) || &*std::ranges::find(reals, real) != &real) continue;
    for (const std::string& file : listFolder(folders_[index]).files) {
      const auto isInnerFolder = [&](const Path& other) {
        return !isWithin(real, other) && isWithin(real / file, other);
      };
      if (!isWanted(file) || lowerCaseExtension(file) != ".png") continue;
      if (isReportFile(file) || std::ranges::any_of(reals, isInnerFolder)) continue;
      goldens.push_back({folders_[index] / file, Path(file).replace_extension(), index == 0});
    }
  }
  constexpr int kGoldensWorthAThread = 500;
  parallelFor(goldens.size(), std::min<int>(allowedCpus(), 1 + goldens.size() / kGoldensWorthAThread),
              [&](size_t index) { fillFromRecord(goldens[index]); });
  return goldens;
}

}  // namespace glshot
