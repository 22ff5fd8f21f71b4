#pragma once

#include <functional>
#include <span>
#include <unordered_set>
#include <vector>

#include "verify/golden_record.h"

// The files of a golden folder, and what their names and records say together.
namespace glshot {

struct StoredGolden {
  Path path;
  std::string stem;  // its path within the folder, less ".png": "deep/blur_dark_0003"
  bool isInFirstFolder = false;
  std::optional<GoldenRecord> record;

  // The rest is for a golden with a record.
  std::string sceneName;  // the stem less what the record accounts for: "deep/blur"
  // Whether the stem is exactly one that glshot gives such a picture. That of a copy or a renamed file is not.
  bool isNamedAsRecorded = false;
  bool isNamedBySize = false;
  bool sceneIsGone = false;
  Path scenePath;            // the scene's from its root: "deep/blur.json"
  std::optional<Path> root;  // the folder from which that path leads to the recorded scene, if there is one
  bool leadsThroughLink = false;
};

// What is left of a scene's path without the name that ends it, if it does.
std::optional<Path> rootOf(const Path& scene, const std::string& name);

// Every PNG below a run's golden folders, sorted by path within each. One folder may lie within another, or not be
// there. Records are read only on demand, so that checking one scene of a large suite stays quick.
class GoldenFolders {
 public:
  // Both must outlive it. The folders above `inputs` may be the roots of scenes that were reached through links.
  GoldenFolders(std::span<const Path> folders, std::span<const std::string> inputs)
      : folders_(folders), inputs_(inputs) {}

  const std::vector<StoredGolden>& all();
  // Those that a scene with one of these names could have.
  [[nodiscard]] std::vector<StoredGolden> ofScenesNamed(const std::unordered_set<std::string>& names) const;

 private:
  [[nodiscard]] std::vector<StoredGolden> read(const std::function<bool(const std::string& file)>& isWanted) const;

  std::span<const Path> folders_;
  std::span<const std::string> inputs_;
  std::optional<std::vector<StoredGolden>> all_;
};

}  // namespace glshot
