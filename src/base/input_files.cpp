#include "base/input_files.h"

#include <future>
#include <map>

#include "base/hash.h"
#include "base/limits.h"
#include "base/text.h"

namespace glshot {
namespace {

std::map<Path, std::shared_future<std::string>>& pipeContents() {
  static std::map<Path, std::shared_future<std::string>> contents;
  return contents;
}

std::string readInput(const Path& path, size_t limit, const Location& namedAt) {
  const auto kept = pipeContents().find(path.lexically_normal());
  if (kept == pipeContents().end()) return readFile(path, limit, namedAt);
  requireSize(path, kept->second.get().size(), limit, namedAt);
  return kept->second.get();
}

}  // namespace

DeferredFile::DeferredFile(Path path, size_t limit, Location namedAt)
    : path_(std::move(path)), limit_(limit), namedAt_(std::move(namedAt)) {}

DeferredFile::DeferredFile(Path name, std::string bytes, Location namedAt)
    : path_(std::move(name)), namedAt_(std::move(namedAt)), bytes_(std::move(bytes)) {}

const std::string& DeferredFile::bytes() const {
  const std::scoped_lock lock(mutex_);
  if (!bytes_) bytes_ = readInput(path_, limit_, namedAt_);
  return *bytes_;
}

uint64_t DeferredFile::digest() const {
  const std::string& content = bytes();
  const std::scoped_lock lock(mutex_);
  if (!digest_) digest_ = hashBytes(content);
  return *digest_;
}

void InputFiles::note(const Path& path) {
  if (!noted_.insert(path.native()).second) return;
  paths_.push_back(path);
  stamps_.push_back(stampOf(path));
}

std::string InputFiles::read(const Path& path, size_t limit, const Location& namedAt) {
  note(path);
  std::string bytes = readInput(path, limit, namedAt);
  digest_ = hashBytes(bytes, digest_);
  bytes_ += bytes.size();
  return bytes;
}

std::shared_ptr<const TextFile> InputFiles::readText(const Path& path, size_t limit, const Location& namedAt) {
  std::shared_ptr<const TextFile>& file = texts_[path.native()];
  if (file) return file;
  std::string text = read(path, limit, namedAt);
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  return file = std::make_shared<TextFile>(TextFile{path.string(), std::move(text)});
}

SharedFile InputFiles::defer(const Path& path, size_t limit, const Location& namedAt) {
  note(path);
  SharedFile& file = deferred_[path.native()];
  if (file) return file;
  requireFile(path, namedAt, limit);
  bytes_ += stampOf(path).bytes;
  return file = std::make_shared<DeferredFile>(path, limit, namedAt);
}

void keepContentOfPipe(const Path& path, const std::function<void(int)>& await) {
  std::error_code missing;
  const std::filesystem::file_status status = std::filesystem::status(path, missing);
  if (!is_fifo(status) && !is_socket(status)) return;
  const Path key = path.lexically_normal();
  const auto read = [&] { return readFile(path, limits::kImageFileBytes, {}, await); };
  pipeContents().try_emplace(key, std::async(std::launch::deferred, read)).first->second.wait();
}

}  // namespace glshot
