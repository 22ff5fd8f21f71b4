#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace glshot::glsl {

// One spelling, kept once for a shader, so that later steps can look it up by `index` instead of by its text.
struct Word {
  std::string_view text;
  uint32_t index = 0;
};

enum class TokenKind : uint8_t {
  Name,
  Number,
  Symbol,
  Stray,  // a character that GLSL does not have
  End,
};

// The line of what glshot writes itself.
constexpr uint32_t kOwnLine = 0;

struct Token {
  const Word* word = nullptr;
  // In a SourceFile, the index of its line there. After preprocessing, a line of the LineMap: for what a macro's
  // definition supplies, the line that uses the macro.
  uint32_t line = kOwnLine;
  TokenKind kind = TokenKind::End;
  bool followsSpace : 1 = false;
  bool isConditional : 1 = false;  // under an #if
  bool isFromMacro : 1 = false;    // a macro's definition supplied it
  bool isFinal : 1 = false;        // a macro's name inside its own expansion, which is never expanded

  [[nodiscard]] std::string_view text() const { return word->text; }
  [[nodiscard]] bool is(std::string_view spelling) const { return word->text == spelling; }
  [[nodiscard]] bool isName() const { return kind == TokenKind::Name; }
  [[nodiscard]] bool isEnd() const { return kind == TokenKind::End; }
};

// All the spellings of one shader.
class Words {
 public:
  Words() { end_.word = of(""); }
  Words(const Words&) = delete;
  Words& operator=(const Words&) = delete;

  // `text` must last as long as this: a literal, or a part of what `keep` returned.
  const Word* of(std::string_view text) {
    if (text.size() != 1) return lookUp(text);
    const Word*& letter = letters_[static_cast<uint8_t>(text[0])];
    return letter != nullptr ? letter : letter = lookUp(text);
  }
  std::string_view keep(std::string text) { return texts_.emplace_back(std::move(text)); }

  [[nodiscard]] bool contains(std::string_view text) const { return words_.contains(text); }
  [[nodiscard]] size_t size() const { return words_.size(); }
  [[nodiscard]] const Token& end() const { return end_; }

 private:
  const Word* lookUp(std::string_view text) {
    return &words_.try_emplace(text, Word{text, static_cast<uint32_t>(words_.size())}).first->second;
  }

  std::unordered_map<std::string_view, Word> words_;
  std::array<const Word*, 256> letters_{};  // most tokens are one character, and need no hashing
  std::deque<std::string> texts_;
  Token end_;
};

constexpr bool isDigit(char character) { return character >= '0' && character <= '9'; }

constexpr bool isNameCharacter(char character) {
  return ((character | 0x20) >= 'a' && (character | 0x20) <= 'z') || isDigit(character) || character == '_';
}

// Whether `word` is in a list that is separated by spaces.
constexpr bool isListed(std::string_view word, std::string_view list) {
  if (word.empty()) return false;
  for (size_t at = list.find(word); at != std::string_view::npos; at = list.find(word, at + 1)) {
    const size_t end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) return true;
  }
  return false;
}

}  // namespace glshot::glsl
