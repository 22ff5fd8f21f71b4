#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "base/error.h"
#include "load/json/tokens.h"

namespace glshot {

// What is known when the parser gives up.
struct SyntaxFailure {
  std::shared_ptr<const TextFile> file;
  JsonToken lastGood;
  std::optional<size_t> openBracket;  // the innermost that is not closed
  bool afterKey = false;
  size_t stoppedAt = 0;
  std::string_view parserMessage;
};

// The parser takes a NUL byte for the end of the text, or of a comment.
void refuseNulBytes(const std::shared_ptr<const TextFile>& file);

// Names the slip that a person made, where the parser only says what it met.
[[nodiscard]] Error explainSyntax(const SyntaxFailure& failure);

}  // namespace glshot
