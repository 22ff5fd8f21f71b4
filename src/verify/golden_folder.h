#pragma once

#include <span>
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

  // The folder from which `sceneName` leads to the recorded scene, if it does.
  [[nodiscard]] std::optional<Path> root() const { return record ? rootOf(record->scene, sceneName) : std::nullopt; }
  static std::optional<Path> rootOf(const Path& scene, const std::string& name);
};

// Every PNG below `folders`, sorted by path within each. One may lie within another, or not be there.
std::vector<StoredGolden> readGoldenFolders(std::span<const Path> folders);

}  // namespace glshot
