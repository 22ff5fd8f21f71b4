#pragma once

#include <string>
#include <vector>

#include "base/file.h"

namespace glshot {

struct FolderListing {
  std::vector<std::string> files;  // relative to the folder, sorted by their bytes
  std::vector<Path> folders;       // that were walked, the first among them
};

// Every file below `folder`. Links are followed unless they lead back up. A folder that cannot be read is bad input.
FolderListing listFolder(const Path& folder);

// A pattern with a slash is held to the whole of `relative`, and any other to its last part. Only with ** in the
// pattern do wildcards cross a slash.
bool fitsWildcards(const std::string& pattern, const Path& relative);

// Drops the files that are not named like a picture or a video, with a warning unless they are hidden.
void keepImages(const Path& folder, std::vector<std::string>& files, Diagnostics& warnings);

}  // namespace glshot
