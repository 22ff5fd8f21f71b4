#include "image/tags.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "base/file.h"
#include "image/codecs/bytes.h"
#include "image/codecs/png_chunks.h"

namespace glshot {
namespace {

constexpr std::string_view kKeywordPrefix = "glshot:";
constexpr std::string_view kPlainText("\0\0\0\0\0", 5);  // after an iTXt keyword: not compressed, no language
constexpr std::string_view kBlockStart = "\n[glshot]\n";
constexpr std::string_view kBlockEnd = "[/glshot]\n";
constexpr size_t kSearchedBytes = size_t{32} * 1024;  // at each end of a file

std::string readPart(const Descriptor& file, size_t offset, size_t count) {
  std::string part(count, '\0');
  part.resize(std::max<ssize_t>(0, pread(file.get(), part.data(), count, static_cast<off_t>(offset))));
  return part;
}

Tags parsePngChunks(std::string_view head) {
  Tags tags;
  size_t offset = kPngSignature.size();
  while (slice(head, offset + 4, 4) != "IDAT") {
    const PngChunk chunk = nextPngChunk(head, offset);
    if (chunk.type != "iTXt" || !chunk.data.starts_with(kKeywordPrefix) || !chunk.isIntact()) continue;
    const std::string_view text = chunk.data.substr(kKeywordPrefix.size());
    const size_t end = text.find(kPlainText);
    if (end != std::string_view::npos) tags.emplace(text.substr(0, end), text.substr(end + kPlainText.size()));
  }
  return tags;
}

Tags parseBlock(std::string_view text, size_t start) {
  if (start == std::string_view::npos) return {};
  text.remove_prefix(start + kBlockStart.size());
  const auto takeField = [&] {
    const size_t end = text.find('\0');
    const std::string_view field = slice(text, 0, end);
    text.remove_prefix(end + 1);
    return std::string(field);
  };
  Tags tags;
  while (!text.starts_with(kBlockEnd)) {
    const std::string key = takeField();
    tags[key] = takeField();
  }
  return tags;
}

}  // namespace

std::string pngTagChunks(const Tags& tags) {
  std::string chunks;
  for (const auto& [key, value] : tags) {
    chunks += makePngChunk("iTXt", std::string(kKeywordPrefix).append(key).append(kPlainText).append(value));
  }
  return chunks;
}

std::string tagBlock(const Tags& tags) {
  if (tags.empty()) return {};
  std::string block(kBlockStart);
  for (const auto& [key, value] : tags) block.append(key).append(1, '\0').append(value).append(1, '\0');
  return block.append(kBlockEnd);
}

Tags readTags(const Path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));  // a pipe would wait for its writer
  const off_t size = file ? lseek(file.get(), 0, SEEK_END) : 0;
  if (size <= 0) return {};
  const size_t count = std::min<size_t>(size, kSearchedBytes);
  const std::string head = readPart(file, 0, count);
  const std::string tail = readPart(file, size - count, count);
  try {
    if (head.starts_with(kPngSignature))
      return tail.ends_with(makePngChunk("IEND", "")) ? parsePngChunks(head) : Tags();
    if (head.starts_with("\xFF\xD8"))
      return tail.ends_with("\xFF\xD9") ? parseBlock(head, head.find(kBlockStart)) : Tags();
    return tail.ends_with(kBlockEnd) ? parseBlock(tail, tail.rfind(kBlockStart)) : Tags();
  } catch (const UnreadableImage&) {
    return {};
  }
}

}  // namespace glshot
