#include "base/location.h"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

namespace glshot {
namespace {

// Generated scenes are often one very long line.
constexpr size_t kContextBytes = 100;
constexpr size_t kBytesBetweenKnownPositions = 1024;

bool isContinuationByte(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

TextFile::Position advanced(TextFile::Position position, const std::string& text, size_t from, size_t to) {
  for (size_t at = from; at < to; ++at) {
    if (text[at] == '\n' || text[at] == '\r') {
      position = {position.line + (text[at] == '\n' || text[at + 1] != '\n'), 0};
    } else if (!isContinuationByte(text[at])) {
      ++position.column;
    }
  }
  return position;
}

TextFile::Position positionOf(const TextFile& file, size_t offset) {
  constexpr size_t kStep = kBytesBetweenKnownPositions;
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  std::vector<TextFile::Position>& known = file.knownPositions;
  if (known.empty()) known.emplace_back();
  while (known.size() <= offset / kStep) {
    known.push_back(advanced(known.back(), file.text, (known.size() - 1) * kStep, known.size() * kStep));
  }
  return advanced(known[offset / kStep], file.text, offset / kStep * kStep, offset);
}

std::string excerptOf(const Location& where) {
  const std::string_view whole = where.file->text;
  const size_t lookBack = std::min(where.offset, kContextBytes + 1);
  std::string_view before = whole.substr(where.offset - lookBack, lookBack);
  before.remove_prefix(before.find_last_of("\r\n") + 1);
  std::string_view after = whole.substr(where.offset, 3 * kContextBytes);
  after = after.substr(0, after.find_first_of("\r\n"));

  std::string text = "  ";
  if (before.size() > kContextBytes) {
    before = before.substr(before.size() - kContextBytes / 2);
    while (!before.empty() && isContinuationByte(before.front())) before.remove_prefix(1);
    text += "...";
  }
  text += before;
  const size_t caret = text.size() - std::ranges::count_if(text, isContinuationByte);
  size_t shown = std::min(after.size(), where.hasColumn ? kContextBytes : 2 * kContextBytes);
  while (shown < after.size() && isContinuationByte(after[shown])) ++shown;
  text += after.substr(0, shown);
  if (shown < after.size()) text += "...";
  // Tabs would move the caret, and other control characters could drive the terminal.
  std::ranges::replace_if(
      text, [](unsigned char byte) { return byte < ' '; }, ' ');
  if (text.find_first_not_of(' ') == std::string::npos) return {};
  return text + (where.hasColumn ? "\n" + std::string(caret, ' ') + "^" : "");
}

}  // namespace

std::string Place::describe() const {
  if (file.empty()) return "glshot";
  if (line == 0) return file;
  return column == 0 ? fmt::format("{}:{}", file, line) : fmt::format("{}:{}:{}", file, line, column);
}

Location Location::ofFile(const Path& path) { return {std::make_shared<TextFile>(TextFile{path.string()})}; }

Place Location::place() const {
  if (!file) return {};
  if (offset > file->text.size()) return {file->name};
  const TextFile::Position position = positionOf(*file, offset);
  return {file->name, file->firstLine + position.line, hasColumn ? position.column + 1 : 0, excerptOf(*this)};
}

}  // namespace glshot
