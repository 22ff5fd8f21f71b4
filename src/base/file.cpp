#include "base/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <system_error>

#include "base/hash.h"
#include "base/limits.h"
#include "base/text.h"

namespace glshot {
namespace {

std::string systemMessage(int number) { return std::generic_category().message(number); }

Error cannotRead(const Path& path, const Location& namedAt, std::string_view cause) {
  return badInput(namedAt.file ? namedAt : Location::ofFile(path), "cannot read \"{}\": {}", path.string(), cause);
}

std::string suggestNeighbour(const Path& missing) {
  constexpr size_t kMostLookedAt = 1000;
  std::vector<std::string> names;
  std::error_code error;
  std::filesystem::directory_iterator entry(missing.has_parent_path() ? missing.parent_path() : ".", error);
  for (; !error && entry != std::filesystem::directory_iterator() && names.size() < kMostLookedAt;
       entry.increment(error)) {
    if (entry->path().filename() != missing.filename()) names.push_back(entry->path().filename());
  }
  std::ranges::sort(names);
  return didYouMean(missing.filename().string(), names, 2);
}

constexpr std::string_view kUnfinished = ".glshot-";

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

bool writeAll(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(write(descriptor, bytes.data(), bytes.size()));
    if (written < 0) return false;
    bytes.remove_prefix(written);
  }
  return true;
}

FileStamp stampOf(const Path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return {};
  // Unlike the modification time, the change time cannot be set back by a tool that restores dates.
  return {status.st_dev, status.st_ino, status.st_size, status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec};
}

void requireFile(const Path& path, const Location& namedAt, size_t limit) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) {
    const int number = errno;
    throw cannotRead(path, namedAt, number == ENOENT ? "no such file" + suggestNeighbour(path) : systemMessage(number));
  }
  if (S_ISDIR(status.st_mode)) throw cannotRead(path, namedAt, "it is a folder, where a file is needed");
  requireSize(path, status.st_size, limit, namedAt);
}

void requireSize(const Path& path, size_t bytes, size_t limit, const Location& namedAt) {
  if (bytes <= limit) return;
  throw cannotRead(path, namedAt, fmt::format("it is larger than the limit of {} MiB", limit / limits::kMebibyte));
}

std::string readFile(const Path& path, size_t limit, const Location& namedAt) {
  requireFile(path, namedAt);
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status {};
  if (!file || fstat(file.get(), &status) != 0) throw cannotRead(path, namedAt, systemMessage(errno));

  std::string content;
  size_t filled = 0;
  // One byte more than the stated size shows the end. A pipe states none.
  for (size_t room = status.st_size + 1;; room = std::min(2 * room + 4096, limit + 1)) {
    requireSize(path, std::max(room - 1, filled), limit, namedAt);
    content.resize(room);
    ssize_t got = 1;
    while (filled < room && (got = TEMP_FAILURE_RETRY(read(file.get(), &content[filled], room - filled))) > 0) {
      filled += got;
    }
    if (got < 0) throw cannotRead(path, namedAt, systemMessage(errno));
    if (got == 0) break;
  }
  content.resize(filled);
  if (content.starts_with("version https://git-lfs.github.com/spec/")) {
    throw cannotRead(path, namedAt, "it is a Git LFS pointer, not the file itself; run \"git lfs pull\"");
  }
  return content;
}

Path resolvePath(const Path& folder, std::string_view written) {
  std::string portable(written);
  // A file that a folder listing found may really have one in its name.
  const bool isLiteral = portable.find('\\') != std::string::npos && stampOf(folder / portable) != FileStamp{};
  if (!isLiteral) std::ranges::replace(portable, '\\', '/');
  const Path path = folder / portable;
  // "link/.." is not "." when link is a symbolic link, so the short form is used only when it is the same file.
  const Path shorter = path.lexically_normal();
  return shorter == path || stampOf(shorter) == stampOf(path) ? shorter : path;
}

std::string lowerCaseExtension(const Path& path) { return lowerCase(path.extension().string()); }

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

  static std::atomic<unsigned> serial;
  do {  // hosts that share a folder can have equal process ids
    temporary_ = destination_.parent_path() / fmt::format("{}{}-{}.part", unfinishedPrefixOf(path), getpid(), serial++);
    file_ = Descriptor(open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  } while (!file_ && errno == EEXIST);
  if (!file_) fail(errno);
}

AtomicFile::~AtomicFile() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
  if (!writeAll(file_.get(), bytes)) fail(errno);
}

void AtomicFile::commit() {
  // Network file systems report a full disk only on close.
  if (close(file_.release()) != 0) fail(errno);
  if (!temporary_.empty() && rename(temporary_.c_str(), destination_.c_str()) != 0) fail(errno);
  temporary_.clear();
}

void AtomicFile::fail(int number) const {
  throw environmentFailure(Location::ofFile(path_), "cannot write the file: {}", systemMessage(number));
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

}  // namespace glshot
