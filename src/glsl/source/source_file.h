#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "glsl/source/lexer.h"
#include "glsl/source/line_map.h"

namespace glshot::glsl {

enum class LineKind { Code, Version, Include, If, Guard, Else, Endif, Define, Undef, Mistake };

struct SourceLine {
  std::string_view text;
  int index = 0;  // in the original
  LineKind kind = LineKind::Code;
  std::string_view name;  // of the macro or included file; a Mistake's culprit
  std::string_view mistake;
  bool isConditional = false;  // under an #if of its own file
  size_t endif = 0;            // of a Guard: "#ifndef X", "#define X" and no #else
};

// One file, or a shader's own pieces, as the lines that matter to expanding includes.
struct SourceFile {
  // `onceMacro` is the guard that stands in for #pragma once.
  SourceFile(std::vector<SourcePiece> text, Path includeFolder, const std::string& onceMacro);
  SourceFile(const SourceFile&) = delete;
  SourceFile& operator=(const SourceFile&) = delete;

  std::shared_ptr<const std::vector<SourcePiece>> pieces;
  Path folder;
  std::vector<SourceLine> lines;

 private:
  std::string_view keep(std::string text) { return strings_.emplace_back(std::move(text)); }
  void addLine(std::string_view text, int index);
  void readInclude(SourceLine& line, std::string_view rest);
  void findGuards();

  std::deque<std::string> strings_;  // what the lines point into
  bool hasPragmaOnce_ = false;
};

}  // namespace glshot::glsl
