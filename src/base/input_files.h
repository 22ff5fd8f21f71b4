#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "base/file.h"

// Each file of an input is read once, so that its fingerprint is of the very bytes that were drawn.
namespace glshot {

// A file that planning has no use for, such as a texture. It is read when it is first needed. Thread-safe.
class DeferredFile {
 public:
  DeferredFile(Path path, size_t limit, Location namedAt);
  // For content that lies inside another file. `name` is for messages.
  DeferredFile(Path name, std::string bytes, Location namedAt);

  [[nodiscard]] const Path& path() const { return path_; }
  [[nodiscard]] const Location& namedAt() const { return namedAt_; }
  [[nodiscard]] const std::string& bytes() const;
  [[nodiscard]] uint64_t digest() const;

 private:
  Path path_;
  size_t limit_ = 0;
  Location namedAt_;
  mutable std::mutex mutex_;
  mutable std::optional<std::string> bytes_;
  mutable std::optional<uint64_t> digest_;
};

using SharedFile = std::shared_ptr<const DeferredFile>;

// All that loading one scene reads or looks for. Every reader goes through it. Each call notes the path first, so that
// --watch knows it after an error too, and throws as readFile does.
class InputFiles {
 public:
  void note(const Path& path);
  // The bytes are not kept: a caller that needs them twice keeps them.
  std::string read(const Path& path, size_t limit, const Location& namedAt = {});
  // Without a UTF-8 byte order mark.
  std::shared_ptr<const TextFile> readText(const Path& path, size_t limit, const Location& namedAt = {});
  // Checks only that the file is there.
  SharedFile defer(const Path& path, size_t limit, const Location& namedAt = {});

  [[nodiscard]] const std::vector<Path>& paths() const { return paths_; }
  // By path. Null for one that could not be read.
  [[nodiscard]] const auto& texts() const { return texts_; }
  // Of each path, from before it was read, so that an edit during loading shows.
  [[nodiscard]] const std::vector<FileStamp>& stamps() const { return stamps_; }
  // Of the content that was read, whatever its paths. A DeferredFile has its own.
  [[nodiscard]] uint64_t digest() const { return digest_; }
  // Of all the files, deferred ones too.
  [[nodiscard]] size_t bytes() const { return bytes_; }

 private:
  std::vector<Path> paths_;
  std::vector<FileStamp> stamps_;
  std::unordered_set<std::string> noted_;
  std::unordered_map<std::string, std::shared_ptr<const TextFile>> texts_;
  std::unordered_map<std::string, SharedFile> deferred_;
  uint64_t digest_ = 0;
  size_t bytes_ = 0;
};

// A pipe gives its bytes once, yet several workers may need them. If `path` is one, this reads it now, and the calls
// above get that copy or that error, in this process and in those that it forks. `await` is as for readFile.
void keepContentOfPipe(const Path& path, const std::function<void(int descriptor)>& await);

}  // namespace glshot
