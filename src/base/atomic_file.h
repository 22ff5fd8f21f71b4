#pragma once

#include <map>

#include "base/file.h"

namespace glshot {

// A file that appears whole or not at all. Missing folders are created, and a file that is replaced keeps its mode. A
// failure is Status::Environment.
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
  bool createTemporary(unsigned mode);
  [[noreturn]] void fail(int number) const;

  Path path_;
  Path destination_;  // with links followed
  Path temporary_;
  Descriptor file_;
  Descriptor lock_;  // on the temporary file, to show that its writer is alive
};

void writeFile(const Path& path, std::string_view bytes);

// How the name of an AtomicFile's temporary file begins.
std::string unfinishedPrefixOf(const Path& path);

// The temporary files in `folder`, by that prefix. They are being written, or their process was killed.
std::multimap<std::string, Path> unfinishedFilesIn(const Path& folder);

// Deletes one of those, unless it is still being written.
void removeIfAbandoned(const Path& unfinished);

}  // namespace glshot
