#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "glsl/source/line_map.h"

namespace glshot::glsl {

struct Macro {
  enum class Origin : uint8_t {
    User,
    Language,  // GL_ES and its like, which a shader may not change
    Host,      // a shader's own definition replaces it
  };

  Origin origin = Origin::User;
  bool takesArguments = false;
  std::vector<const Word*> parameters;
  std::vector<Token> body;
  std::function<int64_t(const Token&)> compute;  // in place of a body, as for __LINE__
  bool isExpanding = false;
};

// The macros that are defined at the present point of a shader.
class Macros {
 public:
  Macros(Words& words, const LineMap& lines) : words(words), lines(lines) {}

  [[nodiscard]] Macro* find(const Word* name) const {
    return name->index < byName_.size() ? byName_[name->index] : nullptr;
  }
  void define(const Word* name, Macro macro);
  void undefine(const Word* name);

  // Counts what macros produce, and refuses too much.
  void spend(std::span<const Token> tokens, uint32_t line);

  Words& words;
  const LineMap& lines;

 private:
  std::deque<Macro> all_;  // one that is being expanded may be undefined among its own arguments
  std::vector<Macro*> byName_;
  size_t spentBytes_ = 0;
};

// Gives the tokens of a source with its macros expanded, by the rules of C.
class Expander {
 public:
  using Source = std::function<Token()>;

  Expander(Macros& macros, Source source) : macros_(macros), source_(std::move(source)) {}
  // `depth` counts the macro calls whose argument this is.
  Expander(Macros& macros, std::vector<Token> tokens, int depth = 0);

  Token next();
  Token nextUnexpanded();

 private:
  using Arguments = std::vector<std::vector<Token>>;

  struct Expansion {
    std::vector<Token> tokens;
    Macro* macro = nullptr;
    size_t position = 0;
  };

  bool expand(const Token& name, Macro& macro);
  Arguments readArguments(const Token& name, const Macro& macro);
  std::vector<Token> substitute(const Token& name, const Macro& macro, const Arguments& arguments);
  std::vector<Token> expandArgument(const Token& name, const std::vector<Token>& argument);
  Token paste(const Token& left, const Token& right);

  Macros& macros_;
  Source source_;  // may be empty
  int depth_ = 0;
  std::vector<Expansion> expansions_;
  std::optional<Token> putBack_;
};

}  // namespace glshot::glsl
