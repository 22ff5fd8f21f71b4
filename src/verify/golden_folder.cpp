#include "verify/golden_folder.h"

#include <algorithm>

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

}  // namespace

std::optional<Path> StoredGolden::rootOf(const Path& scene, const std::string& name) {
  const std::string tail = "/" + name + scene.extension().string();
  if (!scene.native().ends_with(tail)) return std::nullopt;
  return Path(scene.native().substr(0, scene.native().size() - tail.size() + 1)).parent_path();
}

std::vector<StoredGolden> readGoldenFolders(std::span<const Path> folders) {
  std::vector<StoredGolden> goldens;
  std::vector<Path> reals(folders.size());
  std::ranges::transform(folders, reals.begin(), realPath);
  for (size_t index = 0; index < folders.size(); ++index) {
    const Path& real = reals[index];
    if (!isFolder(real) || &*std::ranges::find(reals, real) != &real) continue;
    for (const std::string& file : listFolder(folders[index]).files) {
      const auto isInnerFolder = [&](const Path& other) {
        return !isWithin(real, other) && isWithin(real / file, other);
      };
      if (lowerCaseExtension(file) != ".png" || isReportFile(file) || std::ranges::any_of(reals, isInnerFolder))
        continue;
      goldens.push_back({folders[index] / file, Path(file).replace_extension(), index == 0});
    }
  }
  constexpr int kGoldensWorthAThread = 500;
  parallelFor(goldens.size(), std::min<int>(allowedCpus(), 1 + goldens.size() / kGoldensWorthAThread),
              [&](size_t index) {
                StoredGolden& golden = goldens[index];
                golden.record = readRecord(golden.path);
                if (!golden.record) return;
                readName(golden, *golden.record);
                golden.sceneIsGone = isGone(golden.record->scene);
              });
  return goldens;
}

}  // namespace glshot
