#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "glsl/syntax/code.h"

namespace glshot::glsl {

// Changes to tokens, gathered from every rewriting step and applied at once.
class Edits {
 public:
  explicit Edits(const Code& code) : code_(code) {}

  void replace(const Token* token, std::string text) { edits_[token].replacement = std::move(text); }
  void replaceWord(std::string_view word, const std::string& text);
  // From `first` up to but not including `end`. Directives between them stay.
  void erase(const Token* first, const Token* end);
  // The text may hold line breaks, except in a macro.
  void insertBefore(const Token* token, std::string_view text) { edits_[token].before += text; }
  void insertAfter(const Token* token, std::string_view text) { edits_[token].after += text; }
  // Puts the token on the line of the one before it.
  void pullUp(const Token* token) { edits_[token].isPulledUp = true; }

  // As replaced so far. Generated code that repeats the user's names must use these.
  [[nodiscard]] std::string spelling(const Token* token) const;
  [[nodiscard]] std::string spelling(const Token* first, const Token* end) const;

  // Appends the edited text, and for each of its lines the index of the line that it came from, plus `firstLine`.
  void apply(std::string& text, std::vector<int>& sourceLines, int firstLine) const;

 private:
  struct Edit {
    std::string before;
    std::optional<std::string> replacement;
    std::string after;
    bool isPulledUp = false;
  };

  const Code& code_;
  std::map<const Token*, Edit> edits_;
};

}  // namespace glshot::glsl
