#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace glshot {

// Text of one or more lines, which starts at `where`. A piece that is a whole TextFile has offset 0. `where` may also
// be a JSON string that holds the text.
struct SourcePiece {
  std::string text;
  Location where;
};

struct LineOrigin {
  int inclusion = -1;  // in LineMap::inclusions; negative: glshot wrote the line
  int lineIndex = 0;   // from 0, through all of that inclusion's pieces
};

// The shader itself, or one reading of an included file.
struct Inclusion {
  std::shared_ptr<const std::vector<SourcePiece>> pieces;  // each ends in '\n'
  LineOrigin includedAt;
};

// Where each line of a shader's expanded text came from.
struct LineMap {
  std::vector<LineOrigin> lines;
  std::vector<Inclusion> inclusions;

  // `word` lies in `text`, which is the expanded text, perhaps with lines put before it.
  [[nodiscard]] LineOrigin originOf(std::string_view word, std::string_view text) const;
  // With a column only where the line holds `culprit`.
  [[nodiscard]] Location locate(LineOrigin origin, std::string_view culprit = {}) const;
  // The error's text: place, message, the user's line, and the chain of includes.
  [[nodiscard]] Diagnostic errorAt(LineOrigin origin, std::string_view message, std::string_view culprit = {}) const;
};

}  // namespace glshot
