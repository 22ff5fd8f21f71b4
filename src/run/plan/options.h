#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "glsl/inspect/inspection.h"
#include "image/encode.h"
#include "load/load.h"

// What the user asked of a run. Workers inherit it when they are forked.
namespace glshot {

struct Shard {
  int index = 0;
  int count = 1;
};

struct OutputOptions {
  std::optional<std::string> path;  // -o. For verify, the golden folder with a final slash.
  std::optional<std::string> format;
  int quality = 90;
  int bits = 8;
  Compression compression = Compression::Fast;
  std::string fromTarget;
  bool resume = false;
};

// Of verify and check, which often run where nobody watches.
constexpr double kDefaultTimeoutSeconds = 300;

// How long a run goes without progress before it says what it is waiting for.
constexpr double kSecondsBeforeNotice = 20;

constexpr std::string_view kProjectFileName = "glshot.json";

struct Project {
  Path file;
  std::vector<std::string> inputs;    // the whole suite, whichever part of it this run does
  std::set<std::string> keys;         // that it set
  std::set<std::string> optionNames;  // the same as options, short and long
};

struct InspectOptions {
  bool sanitizes = false;
  FindingKinds allowed;
  std::optional<Path> coverageFile;
};

struct RunOptions {
  std::vector<std::string> inputs;
  std::vector<std::string> match;
  Overrides overrides;  // a texture may be a folder here
  OutputOptions output;
  InspectOptions inspect;
  std::string device = "auto";
  bool trace = false;
  std::optional<int> jobs;
  Shard shard;
  double timeoutSeconds = 0;  // 0: none
  bool watch = false;
  bool json = false;
  bool ignoresProject = false;
  std::optional<Project> project;
  // For --watch: the project's file before it was read, and the likely places for one that would be used in its stead.
  StampedFiles projectPlaces;

  // `place` is a diagnostic's, such as "--set tint".
  [[nodiscard]] bool isOptionOfProject(const Place& place) const {
    return project && project->optionNames.contains(place.file.substr(0, place.file.find(' ')));
  }
  [[nodiscard]] bool isFromProject(const std::string& key) const { return project && project->keys.contains(key); }
};

}  // namespace glshot
