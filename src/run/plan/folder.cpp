#include "run/plan/folder.h"

#include <fnmatch.h>

#include <algorithm>

#include "base/text.h"
#include "image/decode.h"

namespace glshot {
namespace {

namespace fs = std::filesystem;

// The resource forks of macOS and the lock files of Emacs carry the extension of the file beside them.
bool isSidecar(std::string_view name) { return name.starts_with("._") || name.starts_with(".#"); }

// `trail` holds the real paths of the folders that led here.
void walk(const Path& folder, const std::string& prefix, std::vector<Path> trail, FolderListing& listing) {
  const Path real = fs::canonical(folder);
  if (std::ranges::any_of(trail, [&](const Path& earlier) { return isWithin(earlier, real); })) return;
  trail.push_back(real);
  listing.folders.push_back(folder);
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    std::error_code brokenLink;  // listed as a file, so that reading it says what is wrong
    if (entry.is_directory(brokenLink)) {
      walk(entry.path(), prefix + name + "/", trail, listing);
    } else if (!isSidecar(name) && !entry.is_other(brokenLink)) {  // reading a named pipe would wait for ever
      listing.files.push_back(prefix + name);
    }
  }
}

}  // namespace

FolderListing listFolder(const Path& folder) {
  FolderListing listing;
  try {
    walk(folder, "", {}, listing);
  } catch (const fs::filesystem_error& error) {
    throw badInput(Location::ofFile(error.path1().empty() ? folder : error.path1()), "cannot read the folder: {}",
                   error.code().message());
  }
  std::ranges::sort(listing.files);
  return listing;
}

void Wildcards::add(const std::string& pattern) {
  const std::string text = Path(pattern).lexically_normal();
  const std::string start = text.substr(0, text.find_first_of("*?[\\"));
  (pattern.find('/') != std::string::npos ? forPaths_ : forNames_)[start].push_back({text, count_++});
  startLengths_.insert(start.size());
}

std::vector<size_t> Wildcards::fitting(const Path& relative) const {
  std::vector<size_t> numbers;
  const auto search = [&](const ByPlainStart& patterns, const std::string& candidate) {
    for (const size_t length : startLengths_) {
      const auto found = length <= candidate.size() ? patterns.find(candidate.substr(0, length)) : patterns.end();
      if (found == patterns.end()) continue;
      for (const auto& [text, number] : found->second) {
        const int flags = text.find("**") == std::string::npos ? FNM_PATHNAME : 0;
        if (text == candidate || fnmatch(text.c_str(), candidate.c_str(), flags) == 0) numbers.push_back(number);
      }
    }
  };
  search(forPaths_, relative);
  search(forNames_, relative.filename());
  return numbers;
}

void keepImages(const Path& folder, std::vector<std::string>& files, Diagnostics& warnings) {
  constexpr size_t kMostNamed = 10;
  std::vector<std::string> others;
  std::erase_if(files, [&](const std::string& file) {
    if (hasImageExtension(file)) return false;
    if (!file.starts_with('.') && file.find("/.") == std::string::npos) others.push_back(file);
    return true;
  });
  if (others.empty()) return;
  const size_t named = std::min(others.size(), kMostNamed);
  warnings.push_back(warning(Location::ofFile(folder), "passed over {} not named like an image: {}{}",
                             counted(others.size(), "file"), join(std::span(others).first(named), ", "),
                             named < others.size() ? ", ..." : ""));
}

}  // namespace glshot
