#include "image/tags.h"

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
constexpr const char* kChecksumTag = "checksum";
constexpr size_t kSearchedBytes = size_t{8} * 1024;  // at each end of a file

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

bool pngIsIntact(const FileParts& file) {
  for (size_t offset = kPngSignature.size();;) {
    size_t start = 0;
    const std::string bytes = file.read(offset, bigEndianAt(file.read(offset, 4), 0) + kPngChunkOverhead);
    const PngChunk chunk = nextPngChunk(bytes, start);
    offset += bytes.size();
    if (!chunk.isIntact() || chunk.type == "IEND") return chunk.isIntact() && offset == file.size();
  }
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

std::string closingTagBlock(Tags tags, uint32_t checksum) {
  if (!tags.empty()) tags[kChecksumTag] = fmt::format("{:08x}", checksum);
  return tagBlock(tags);
}

std::string webpTagChunkStart(const Tags& tags) {
  const size_t bytes = closingTagBlock(tags, 0).size();
  return "glsh" + littleEndian<uint32_t>(bytes + bytes % 2) + std::string(bytes % 2, '\0');  // its length must be even
}

Tags readTags(const Path& path) try {
  const FileParts file(path);
  const std::string head = file.read(0, kSearchedBytes);
  if (head.starts_with(kPngSignature)) return parsePngChunks(head);
  if (head.starts_with("\xFF\xD8")) return parseBlock(head, head.find(kBlockStart));
  const std::string tail = file.last(kSearchedBytes);
  return parseBlock(tail, tail.rfind(kBlockStart));
} catch (const UnreadableImage&) {
  return {};
}

bool isIntact(const Path& path) try {
  const FileParts file(path);
  if (file.read(0, kPngSignature.size()) == kPngSignature) return pngIsIntact(file);
  const std::string tail = file.last(kSearchedBytes);
  const size_t start = tail.rfind(kBlockStart);
  if (start == std::string::npos) return false;
  const std::string block = closingTagBlock(parseBlock(tail, start), file.checksum(file.size() - tail.size() + start));
  return tail.substr(start) == block + (file.read(0, 2) == "\xFF\xD8" ? "\xFF\xD9" : "");
} catch (const UnreadableImage&) {
  return false;
}

}  // namespace glshot
