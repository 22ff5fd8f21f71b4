#pragma once

#include <cstdint>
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

// Throws bad input unless `path` is there, is no folder and has at most `limit` bytes. `namedAt` is where the user gave
// the path, if anywhere.
void requireFile(const Path& path, const Location& namedAt = {}, size_t limit = SIZE_MAX);

// Throws bad input if `bytes`, the size of the file at `path`, is past `limit`.
void requireSize(const Path& path, size_t bytes, size_t limit, const Location& namedAt);

// A whole file. Bad input if it is missing, a folder, a Git LFS pointer or larger than `limit` bytes.
std::string readFile(const Path& path, size_t limit, const Location& namedAt = {});

// A path as a user wrote it inside a file in `folder`. Backslashes separate folders.
Path resolvePath(const Path& folder, std::string_view written);

// With its dot: ".png".
std::string lowerCaseExtension(const Path& path);

// A file that appears whole or not at all. Missing folders are created. A failure is Status::Environment.
class AtomicFile {
 public:
  explicit AtomicFile(const Path& path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::string_view bytes);
  void commit();

  // For a child process that writes the content itself.
  [[nodiscard]] const Path& temporaryPath() const { return temporary_; }

 private:
  [[noreturn]] void fail(int number) const;

  Path path_;
  Path destination_;  // with links followed
  Path temporary_;
  Descriptor file_;
};

void writeFile(const Path& path, std::string_view bytes);

// How the name of an AtomicFile's temporary file begins.
std::string unfinishedPrefixOf(const Path& path);

// The temporary files in `folder`, by that prefix. They are being written, or their process was killed.
std::multimap<std::string, Path> unfinishedFilesIn(const Path& folder);

}  // namespace glshot
