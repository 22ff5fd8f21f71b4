#include "base/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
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
  return didYouMean(missing.filename().string(), names);
}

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

bool hasChanged(const StampedFiles& files) {
  return std::ranges::any_of(files, [](const auto& file) { return stampOf(file.first) != file.second; });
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

std::string readFile(const Path& path, size_t limit, const Location& namedAt, const std::function<void(int)>& await) {
  requireFile(path, namedAt);
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | (await ? O_NONBLOCK : 0)));
  struct stat status {};
  if (!file || fstat(file.get(), &status) != 0) throw cannotRead(path, namedAt, systemMessage(errno));

  std::string content;
  size_t filled = 0;
  // One byte more than the stated size shows the end. A pipe states none.
  for (size_t room = status.st_size + 1;; room = std::min(2 * room + 4096, limit + 1)) {
    requireSize(path, std::max(room - 1, filled), limit, namedAt);
    content.resize(room);
    ssize_t got = 1;
    for (; filled < room && got > 0; filled += got) {
      if (await) await(file.get());
      got = TEMP_FAILURE_RETRY(read(file.get(), &content[filled], room - filled));
      if (got < 0) throw cannotRead(path, namedAt, systemMessage(errno));
    }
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

Path realPath(const Path& path) {
  std::error_code error;
  const Path absolute = std::filesystem::absolute(path.empty() ? "." : path, error);
  Path real = std::filesystem::weakly_canonical(absolute, error);
  if (error) real = absolute.lexically_normal();
  return real.has_filename() ? real : real.parent_path();
}

bool isWithin(const Path& inner, const Path& folder) {
  return std::ranges::mismatch(folder, inner).in1 == folder.end();
}

bool isFolder(const Path& path) {
  std::error_code missing;
  return std::filesystem::is_directory(path, missing);
}

bool isGone(const Path& path) {
  std::error_code error;
  return std::filesystem::symlink_status(path, error).type() == std::filesystem::file_type::not_found;
}

std::string lowerCaseExtension(const Path& path) { return lowerCase(path.extension().string()); }

// Without O_NONBLOCK, opening a pipe would wait for its writer.
FileParts::FileParts(const Path& path) : file_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  if (struct stat status{}; fstat(file_.get(), &status) == 0 && S_ISREG(status.st_mode)) size_ = status.st_size;
}

std::string FileParts::read(size_t offset, size_t count) const {
  std::string part(std::min(count, size_ - std::min(offset, size_)), '\0');
  part.resize(std::max<ssize_t>(0, pread(file_.get(), part.data(), part.size(), static_cast<off_t>(offset))));
  return part;
}

uint32_t FileParts::checksum(size_t count) const {
  uint32_t sum = 0;
  for (size_t at = 0; at < count; at += limits::kMebibyte)
    sum = checksumOf(read(at, std::min(count - at, limits::kMebibyte)), sum);
  return sum;
}

}  // namespace glshot
