#include "base/atomic_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cstring>

#include "base/hash.h"

namespace glshot {
namespace {

constexpr std::string_view kUnfinished = ".glshot-";

}  // namespace

AtomicFile::AtomicFile(const Path& path) : path_(path), destination_(path) {
  struct stat status {};
  const bool exists = stat(path.c_str(), &status) == 0;
  if (exists && !S_ISREG(status.st_mode)) {
    // Renaming onto a device or a pipe would replace it.
    file_ = Descriptor(open(path.c_str(), O_WRONLY | O_CLOEXEC));
    if (!file_) fail(errno);
    return;
  }
  std::error_code error;
  if (exists && std::filesystem::is_symlink(path, error)) destination_ = std::filesystem::canonical(path, error);
  if (!exists && path.has_parent_path()) std::filesystem::create_directories(path.parent_path(), error);
  if (error) fail(error.value());

  // What replaces a private file is private from its first byte.
  while (!createTemporary(exists ? 0600 : 0666)) continue;
}

bool AtomicFile::createTemporary(unsigned mode) {
  static std::atomic<unsigned> serial;
  Path name = destination_.parent_path() / fmt::format("{}{}-{}.part", unfinishedPrefixOf(path_), getpid(), serial++);
  file_ = Descriptor(open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
  if (!file_ && errno == EEXIST) return false;  // hosts that share a folder can have equal process ids
  if (!file_) fail(errno);
  temporary_ = std::move(name);
  lock_ = Descriptor(fcntl(file_.get(), F_DUPFD_CLOEXEC, 0));
  TEMP_FAILURE_RETRY(flock(lock_.get(), LOCK_EX));
  return !isGone(temporary_);  // another run may have taken it for abandoned before it was locked
}

AtomicFile::~AtomicFile() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
  if (!writeAll(file_.get(), bytes)) fail(errno);
}

void AtomicFile::commit() {
  if (struct stat replaced{}; !temporary_.empty() && stat(destination_.c_str(), &replaced) == 0) {
    // Only root may give a file away, and some file systems have no modes. The content matters more.
    std::ignore =
        fchown(file_.get(), replaced.st_uid, replaced.st_gid) == 0 || fchown(file_.get(), -1, replaced.st_gid) == 0;
    fchmod(file_.get(), replaced.st_mode & ACCESSPERMS);
  }
  // Network file systems report a full disk only on close.
  if (close(file_.release()) != 0) fail(errno);
  if (!temporary_.empty() && rename(temporary_.c_str(), destination_.c_str()) != 0) fail(errno);
  temporary_.clear();
}

void AtomicFile::fail(int number) const {
  throw environmentFailure(Location::ofFile(path_), "cannot write the file: {}", std::strerror(number));
}

void writeFile(const Path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

std::string unfinishedPrefixOf(const Path& path) {
  return fmt::format("{}{:016x}-", kUnfinished, hashBytes(path.filename().string()));
}

std::multimap<std::string, Path> unfinishedFilesIn(const Path& folder) {
  std::multimap<std::string, Path> files;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder / ".", error), end; entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (!name.starts_with(kUnfinished)) continue;
    files.emplace(name.substr(0, name.find('-', kUnfinished.size()) + 1), entry->path());
  }
  return files;
}

void removeIfAbandoned(const Path& unfinished) {
  const Descriptor file(open(unfinished.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (file && (flock(file.get(), LOCK_SH | LOCK_NB) == 0 || errno != EWOULDBLOCK)) unlink(unfinished.c_str());
}

}  // namespace glshot
