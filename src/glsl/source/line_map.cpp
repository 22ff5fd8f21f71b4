#include "glsl/source/line_map.h"

#include <algorithm>

namespace glshot {
namespace {

size_t startOfNextLine(std::string_view text, size_t at) {
  const size_t end = text.find_first_of("\r\n", at);
  return end + (text.substr(end, 2) == "\r\n" ? 2 : 1);
}

// Where a line of a JSON string starts in the file.
size_t skipEscapedLines(std::string_view json, size_t at, int lines) {
  if (json.substr(at).starts_with('"')) ++at;
  for (; lines > 0 && at + 1 < json.size() && json[at] != '"'; ++at) {
    if (json[at] == '\\' && json[++at] == 'n') --lines;
  }
  return at;
}

Location locateInPiece(const SourcePiece& piece, size_t offset, int lineIndex) {
  Location where = piece.where;
  where.hasColumn = false;
  if (!where.file) return where;
  const std::string_view file = where.file->text;
  const size_t start = where.offset == std::string_view::npos ? 0 : std::min(where.offset, file.size());
  const bool isVerbatim = file.substr(start).starts_with(std::string_view(piece.text).substr(0, piece.text.size() - 1));
  if (isVerbatim) {
    where.offset = start + offset;
  } else if (where.offset <= file.size()) {
    where.offset = skipEscapedLines(file, start, lineIndex);
  }
  return where;
}

void pointAt(std::string_view culprit, Location& where) {
  if (culprit.empty() || !where.file) return;
  const size_t found = where.file->text.find(culprit, where.offset);
  if (found >= where.file->text.find_first_of("\r\n", where.offset)) return;
  where.offset = found;
  where.hasColumn = true;
}

}  // namespace

LineOrigin LineMap::originOf(std::string_view word, std::string_view text) const {
  const auto index = std::ssize(lines) - std::count(word.data(), text.data() + text.size(), '\n');
  return index < 0 ? LineOrigin() : lines.at(index);
}

Location LineMap::locate(LineOrigin origin, std::string_view culprit) const {
  int remaining = origin.lineIndex;
  for (const SourcePiece& piece : *inclusions[origin.inclusion].pieces) {
    int lineIndex = 0;
    for (size_t at = 0; at < piece.text.size(); at = startOfNextLine(piece.text, at), ++lineIndex) {
      if (remaining-- > 0) continue;
      Location where = locateInPiece(piece, at, lineIndex);
      pointAt(culprit, where);
      return where;
    }
  }
  return {};
}

Diagnostic LineMap::errorAt(LineOrigin origin, std::string_view message, std::string_view culprit) const {
  Diagnostic error{Status::BadInput, locate(origin, culprit).place(), std::string(message)};
  while ((origin = inclusions[origin.inclusion].includedAt).inclusion >= 0) {
    error.notes.push_back("included from " + locate(origin).describe());
  }
  return error;
}

}  // namespace glshot
