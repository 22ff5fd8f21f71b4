#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace glshot {

using Path = std::filesystem::path;

// Text that errors can point into: a file, an option's value or one pass of a Shadertoy export.
struct TextFile {
  struct Position {
    int line = 0;  // both counted from 0
    int column = 0;
  };

  std::string name;
  std::string text;
  int firstLine = 1;  // a job line is a TextFile of its own
  // Those of every few thousandth byte, as far as errors have needed them, so that many errors take linear time.
  mutable std::vector<Position> knownPositions;
};

// Where a diagnostic points. Plain data, which outlives the text and can travel between processes.
struct Place {
  std::string file;  // empty: nowhere in particular
  int line = 0;      // both from 1; 0 where it is not known
  int column = 0;
  std::string excerpt;  // the line, and a caret under the column

  // "file:line:column", or as much of that as is known.
  [[nodiscard]] std::string describe() const;
  auto operator<=>(const Place&) const = default;
};

// Cheap to copy: the line and column are worked out only for a diagnostic.
struct Location {
  std::shared_ptr<const TextFile> file;    // null: nowhere in particular
  size_t offset = std::string_view::npos;  // npos: the file as a whole
  bool hasColumn = true;

  static Location ofFile(const Path& path);

  [[nodiscard]] Place place() const;
  [[nodiscard]] int line() const { return place().line; }
  [[nodiscard]] std::string describe() const { return place().describe(); }
};

}  // namespace glshot
