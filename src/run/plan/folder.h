#pragma once

#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/file.h"

namespace glshot {

struct FolderListing {
  std::vector<std::string> files;  // relative to the folder, sorted by their bytes
  std::vector<Path> folders;       // that were walked, the first among them
};

// Every file below `folder`. Links are followed unless they lead back up. A folder that cannot be read is bad input.
FolderListing listFolder(const Path& folder);

// Finds the patterns that a path fits, without trying each of thousands. A pattern with a slash is held to the whole
// path, and any other to its last part. Only with ** in the pattern do wildcards cross a slash.
class Wildcards {
 public:
  void add(const std::string& pattern);
  // By the order in which they were added, counted from 0.
  [[nodiscard]] std::vector<size_t> fitting(const Path& relative) const;

 private:
  struct Pattern {
    std::string text;
    size_t number = 0;
  };
  using ByPlainStart = std::unordered_map<std::string, std::vector<Pattern>>;  // what comes before any wildcard

  ByPlainStart forPaths_;
  ByPlainStart forNames_;
  std::set<size_t> startLengths_;
  size_t count_ = 0;
};

// Drops the files that are not named like a picture or a video, with a warning unless they are hidden.
void keepImages(const Path& folder, std::vector<std::string>& files, Diagnostics& warnings);

}  // namespace glshot
