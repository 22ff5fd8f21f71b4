#include "glsl/source/line_map.h"

#include <algorithm>
#include <cassert>

namespace glshot::glsl {
namespace {

// A minified shader is one long line, which must not be searched whole for each of its names.
constexpr size_t kFurthestColumn = 4096;

size_t startOf(const Location& where) {
  return where.offset == std::string_view::npos ? 0 : std::min(where.offset, where.file->text.size());
}

// Where a line of a JSON string starts in the file.
size_t skipEscapedLines(std::string_view json, size_t at, size_t lines) {
  if (json.substr(at).starts_with('"')) ++at;
  for (; lines > 0 && at + 1 < json.size() && json[at] != '"'; ++at) {
    if (json[at] == '\\' && json[++at] == 'n') --lines;
  }
  return at;
}

void pointAt(std::string_view culprit, Location& where) {
  if (culprit.empty() || !where.file || where.offset > where.file->text.size()) return;
  const std::string_view rest = std::string_view(where.file->text).substr(where.offset, kFurthestColumn);
  const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
  const auto continuesName = [&](size_t inside, size_t outside) {
    return outside < line.size() && isNameCharacter(line[inside]) && isNameCharacter(line[outside]);
  };
  for (size_t at = line.find(culprit); at != std::string_view::npos; at = line.find(culprit, at + 1)) {
    const size_t last = at + culprit.size() - 1;
    if (continuesName(at, at - 1) || continuesName(last, last + 1)) continue;
    where.offset += at;
    where.hasColumn = true;
    return;
  }
}

}  // namespace

void FileLines::add(const SourcePiece& piece, size_t offset) {
  if (offset == 0) {
    const Location& where = piece.where;
    const bool isVerbatim =
        where.file && std::string_view(where.file->text).substr(startOf(where)).starts_with(piece.text);
    pieces_.push_back({where, isVerbatim, lines_.size()});
  }
  lines_.push_back({static_cast<uint32_t>(pieces_.size() - 1), static_cast<uint32_t>(offset)});
}

Location FileLines::locate(size_t index) const {
  const Line& line = lines_.at(index);
  const Piece& piece = pieces_[line.piece];
  Location where = piece.where;
  where.hasColumn = false;
  if (piece.isVerbatim) {
    where.offset = startOf(where) + line.offset;
  } else if (where.file && where.offset <= where.file->text.size()) {
    where.offset = skipEscapedLines(where.file->text, where.offset, index - piece.firstLine);
  }
  return where;
}

uint32_t LineMap::add(std::shared_ptr<const FileLines> file, uint32_t includedAt) {
  const uint32_t first = nextLine_;
  if (file->size() > UINT32_MAX - first) fail(includedAt, "with its includes, the shader has too many lines");
  nextLine_ += file->size();
  readings_.push_back({std::move(file), first, includedAt});
  return first;
}

const LineMap::Reading& LineMap::readingOf(uint32_t line) const {
  assert(line != kOwnLine && line < nextLine_);
  return *std::prev(std::ranges::upper_bound(readings_, line, {}, &Reading::firstLine));
}

uint32_t LineMap::numberInFile(uint32_t line) const {
  return line == kOwnLine ? 0 : line - readingOf(line).firstLine + 1;
}

Location LineMap::locate(uint32_t line, std::string_view culprit) const {
  if (line == kOwnLine) return whole_;
  const Reading& reading = readingOf(line);
  Location where = reading.file->locate(line - reading.firstLine);
  pointAt(culprit, where);
  return where;
}

Diagnostic LineMap::errorAt(uint32_t line, std::string_view message, std::string_view culprit) const {
  Diagnostic error{Status::BadInput, locate(line, culprit).place(), std::string(message)};
  while (line != kOwnLine && (line = readingOf(line).includedAt) != kOwnLine) {
    error.notes.push_back("included from " + locate(line).describe());
  }
  return error;
}

void LineMap::fail(uint32_t line, std::string_view message, std::string_view culprit) const {
  throw Error({errorAt(line, message, culprit)});
}

}  // namespace glshot::glsl
