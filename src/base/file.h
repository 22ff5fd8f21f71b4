#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "base/error.h"

namespace glshot {

// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int get() const { return number_; }
  int release() { return std::exchange(number_, -1); }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_;
};

// Writes all of `bytes`, or returns false with errno set.
[[nodiscard]] bool writeAll(int descriptor, std::string_view bytes);

// Changes when a file is edited or replaced. All zero for a missing file.
struct FileStamp {
  uint64_t device = 0;
  uint64_t inode = 0;
  int64_t bytes = 0;
  int64_t changedNanoseconds = 0;

  bool operator==(const FileStamp&) const = default;
};

FileStamp stampOf(const Path& path);

using StampedFiles = std::map<std::string, FileStamp>;

bool hasChanged(const StampedFiles& files);

// Throws bad input unless `path` is there, is no folder and has at most `limit` bytes. `namedAt` is where the user gave
// the path, if anywhere.
void requireFile(const Path& path, const Location& namedAt = {}, size_t limit = SIZE_MAX);

// Throws bad input if `bytes`, the size of the file at `path`, is past `limit`.
void requireSize(const Path& path, size_t bytes, size_t limit, const Location& namedAt);

// A whole file. Bad input if it is missing, a folder, a Git LFS pointer or larger than `limit` bytes. With `await`,
// all waiting for a pipe is left to it: it returns when the descriptor can be read.
std::string readFile(const Path& path, size_t limit, const Location& namedAt = {},
                     const std::function<void(int descriptor)>& await = {});

// A path as a user wrote it inside a file in `folder`. Backslashes separate folders.
Path resolvePath(const Path& folder, std::string_view written);

// Absolute, with links followed as far as the path exists.
Path realPath(const Path& path);

// Whether `inner` is `folder` or lies below it, going by their spelling alone.
bool isWithin(const Path& inner, const Path& folder);

bool isFolder(const Path& path);

// False for a broken link, and for a file that may only be out of reach.
bool isGone(const Path& path);

// With its dot: ".png".
std::string lowerCaseExtension(const Path& path);

// A file that is opened to look at a part of it. One that cannot be, or is no regular file, seems empty.
class FileParts {
 public:
  explicit FileParts(const Path& path);

  [[nodiscard]] size_t size() const { return size_; }
  // As much of it as there is.
  [[nodiscard]] std::string read(size_t offset, size_t count) const;
  [[nodiscard]] std::string last(size_t count) const { return read(size_ - std::min(count, size_), count); }
  // The checksumOf the first `count` bytes, which are never in memory whole.
  [[nodiscard]] uint32_t checksum(size_t count) const;

 private:
  Descriptor file_;
  size_t size_ = 0;
};

}  // namespace glshot
