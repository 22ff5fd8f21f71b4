#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The one reader of shader text. It works in two steps, as a compiler does: first lines, then tokens.
namespace glshot::glsl {

// Text with comments removed, continued lines joined and blank lines dropped. Every line ends in '\n'.
struct CleanText {
  std::string text;
  std::vector<int> lineIndices;        // where each line started in the original, from 0
  std::optional<int> unclosedComment;  // the index of the line that opens one
};

CleanText clean(std::string_view original);

// A symbol is one character. Every directive lies between a Hash and an End, and an End closes the text.
enum class TokenKind : uint8_t { Word, Number, Symbol, Hash, End };

enum class Place : uint8_t {
  Global,
  Function,
  Record,     // between the braces of a struct or an interface block
  Macro,      // the replacement text of a #define
  Directive,  // the rest of a directive
};

// Tokens live in one array. All that follows `kind` is filled in by Code.
struct Token {
  std::string_view text;
  TokenKind kind = TokenKind::End;
  Place place = Place::Global;
  bool inParentheses = false;
  bool inMacrosBlock = false;  // between braces of its macro's own, which are not a record's
  int arm = 0;                 // tells the arms of #if apart; 0 is outside them all
  int stepsToPrevious = 0;
  int stepsToSameWord = 0;
  int stepsToSkip = 0;  // of a Hash

  [[nodiscard]] bool is(char symbol) const { return kind == TokenKind::Symbol && text[0] == symbol; }
  [[nodiscard]] bool is(std::string_view word) const { return text == word; }
  [[nodiscard]] bool isAnyOf(std::string_view symbols) const {
    return kind == TokenKind::Symbol && symbols.find(text[0]) != std::string_view::npos;
  }
  [[nodiscard]] bool isWord() const { return kind == TokenKind::Word; }
  [[nodiscard]] bool isEnd() const { return kind == TokenKind::End; }
  [[nodiscard]] bool isCode() const { return place < Place::Macro; }

  // Neighbours as the compiler could meet them: past directives, and past the other arms of an #if. A macro's text
  // is a world of its own. Both give an End where there is no neighbour.
  [[nodiscard]] const Token* next() const;
  [[nodiscard]] const Token* previous() const;
};

inline constexpr Token kNoToken;

inline const Token* Token::next() const {
  if (isEnd()) return this;
  const Token* token = this + 1;
  while (token->kind == TokenKind::Hash) token += token->stepsToSkip;
  return token;
}

inline const Token* Token::previous() const { return stepsToPrevious == 0 ? &kNoToken : this - stepsToPrevious; }

// `text` must be clean.
std::vector<Token> tokenize(std::string_view text);

bool isWordCharacter(char character);

// Whether `word` is in a list that is separated by spaces.
bool isListed(std::string_view word, std::string_view list);

std::vector<std::string_view> split(std::string_view text, char separator);

}  // namespace glshot::glsl
