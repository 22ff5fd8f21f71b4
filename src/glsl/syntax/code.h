#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "glsl/source/lexer.h"

namespace glshot::glsl {

// One #define.
struct Macro {
  const Token* name = nullptr;
  std::span<const Token> body;
  bool hasParameters = false;
  int openedBraces = 0;  // less those that it closes
  int openedParentheses = 0;

  [[nodiscard]] bool isParameter(std::string_view word) const;
};

// Clean text as tokens that know their surroundings. No preprocessor runs: every arm of an #if counts, and so does
// every definition of a macro. The text must outlive this.
class Code {
 public:
  explicit Code(std::string_view text);
  Code(const Code&) = delete;
  Code& operator=(const Code&) = delete;

  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] std::span<const Token> tokens() const { return tokens_; }

  [[nodiscard]] bool mentions(std::string_view word) const { return lastUse_.contains(word); }
  [[nodiscard]] bool mentionsAnyOf(std::string_view list) const;
  // In the order of the text.
  [[nodiscard]] std::vector<const Token*> uses(std::string_view word) const;
  // Each once, sorted.
  [[nodiscard]] std::vector<std::string_view> wordsThat(bool (*test)(std::string_view)) const;
  [[nodiscard]] bool declaresFunction(std::string_view name) const;
  [[nodiscard]] bool alwaysDeclaresFunction(std::string_view name) const;  // outside every #if

  [[nodiscard]] std::span<const Macro> definitions(std::string_view name) const;
  [[nodiscard]] bool isMacro(std::string_view name) const { return macros_.contains(name); }
  [[nodiscard]] const auto& macros() const { return macros_; }
  // The macro whose replacement text holds `token`.
  [[nodiscard]] const Macro& enclosingMacro(const Token* token) const;

  // Whether `test` holds for the token, or for any token that macros could turn it into.
  [[nodiscard]] bool mayExpandTo(const Token& token, const std::function<bool(const Token&)>& test) const;
  [[nodiscard]] bool mayMean(const Token& token, std::string_view word) const;

 private:
  struct Nesting;
  struct Conditional;

  void placeCode(Token& token, Nesting& nesting) const;
  static void correctBraces(Token& token, Nesting& nesting);
  Token* placeDirective(Token* hash);
  void addMacro(Token* name, Token* end);
  void followConditional(Token* hash, Nesting& nesting, std::vector<Conditional>& open);

  std::string_view text_;
  std::vector<Token> tokens_;
  std::unordered_map<std::string_view, const Token*> lastUse_;
  std::unordered_map<std::string_view, std::vector<Macro>> macros_;
  bool macrosHideBrackets_ = false;
  int arms_ = 0;
};

// Whether the word is the name in a function's heading.
bool namesFunction(const Token* word);

// The bracket that closes `open`, or an End.
const Token* closingBracket(const Token* open);

// The End of the directive that holds `token`.
const Token* endOfDirective(const Token* token);

}  // namespace glshot::glsl
