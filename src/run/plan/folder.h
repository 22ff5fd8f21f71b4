#pragma once

#include <string>
#include <vector>

#include "base/error.h"

namespace glshot {

struct FolderListing {
  std::vector<std::string> files;  // relative to the folder, sorted by their bytes
  std::vector<Path> folders;       // that were walked, the first among them
};

// Every file below `folder`. Links are followed unless they lead back up. A folder that cannot be read is bad input.
FolderListing listFolder(const Path& folder);

bool isFolder(const Path& path);

}  // namespace glshot
