#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "glsl/source/token.h"

namespace glshot {

// Text of one or more lines, which starts at `where`. A piece that is a whole TextFile has offset 0. `where` may also
// be a JSON string that holds the text.
struct SourcePiece {
  std::string text;
  Location where;
};

namespace glsl {

// Where the lines of one file, or of a shader's own pieces, were written.
class FileLines {
 public:
  // Adds a piece's next line, which starts `offset` bytes into it.
  void add(const SourcePiece& piece, size_t offset);

  [[nodiscard]] size_t size() const { return lines_.size(); }
  [[nodiscard]] Location locate(size_t index) const;

 private:
  struct Piece {
    Location where;
    bool isVerbatim = false;  // and not escaped, as in a JSON string
    size_t firstLine = 0;
  };
  struct Line {
    uint32_t piece = 0;
    uint32_t offset = 0;
  };

  std::vector<Piece> pieces_;
  std::vector<Line> lines_;
};

// Numbers the lines of a shader and of each reading of an included file, and leads from a number to the user's text.
class LineMap {
 public:
  // `whole` is the user's shader as a whole, which stands in for kOwnLine.
  explicit LineMap(Location whole) : whole_(std::move(whole)) {}

  // Returns the number of the file's first line. `includedAt` is kOwnLine for the shader itself.
  uint32_t add(std::shared_ptr<const FileLines> file, uint32_t includedAt);

  [[nodiscard]] const Location& whole() const { return whole_; }
  // With a column only where the line holds `culprit`.
  [[nodiscard]] Location locate(uint32_t line, std::string_view culprit = {}) const;
  // With the chain of includes as its notes.
  [[nodiscard]] Diagnostic errorAt(uint32_t line, std::string_view message, std::string_view culprit = {}) const;
  [[noreturn]] void fail(uint32_t line, std::string_view message, std::string_view culprit = {}) const;

  // The line's number within its file, from 1, as __LINE__ has it before any #line.
  [[nodiscard]] uint32_t numberInFile(uint32_t line) const;

 private:
  struct Reading {
    std::shared_ptr<const FileLines> file;
    uint32_t firstLine = 0;
    uint32_t includedAt = kOwnLine;
  };

  [[nodiscard]] const Reading& readingOf(uint32_t line) const;

  Location whole_;
  std::vector<Reading> readings_;
  uint32_t nextLine_ = kOwnLine + 1;
};

}  // namespace glsl
}  // namespace glshot
