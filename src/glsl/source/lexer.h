#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "glsl/source/line_map.h"

namespace glshot::glsl {

// If stands for #ifdef and #ifndef too.
enum class DirectiveKind : uint8_t { If, Elif, Else, Endif, Other };

struct Directive {
  std::vector<Token> tokens;  // after the '#'; there is at least one
  DirectiveKind kind = DirectiveKind::Other;
  size_t position = 0;       // how many tokens of code come before it
  size_t nextArm = 0;        // of a conditional: the directive that ends its arm
  bool testsMacros = false;  // it or an earlier arm does, unlike "#if 0"

  [[nodiscard]] std::string_view name() const { return tokens.front().text(); }
};

struct Comment {
  std::string_view text;  // with its "//", or its "/*" and "*/"
  uint32_t line = 0;
};

// One file, or a shader's own pieces, as tokens. It is made once, however often it is included.
struct SourceFile {
  struct Mistake {
    uint32_t line = 0;
    std::string message;
    std::string_view culprit;
  };

  std::shared_ptr<const FileLines> lines;
  std::vector<Token> code;
  std::vector<Directive> directives;
  std::vector<Comment> comments;
  std::optional<Mistake> mistake;  // an open comment, or conditionals that do not match
  bool hasPragmaOnce = false;
  Path folder;  // where its includes start
};

SourceFile lex(std::span<const SourcePiece> pieces, Words& words);

}  // namespace glshot::glsl
