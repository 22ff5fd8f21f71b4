#include "glsl/source/lexer.h"

#include <algorithm>
#include <array>
#include <bit>

namespace glshot::glsl {
namespace {

constexpr std::array<bool, 256> characterSet(std::string_view members) {
  std::array<bool, 256> set{};
  for (const unsigned char member : members) set[member] = true;
  return set;
}

constexpr auto kWordCharacters = characterSet("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
constexpr auto kNeedsCleaning = characterSet("/\\\"\r\n\t\f\v");

bool isDigit(char character) { return character >= '0' && character <= '9'; }

// Whether the last bytes are no whole character of UTF-8.
bool endsWithinCharacter(std::string_view text) {
  const auto lead = std::find_if(text.rbegin(), text.rend(), [](uint8_t byte) { return (byte & 0xC0U) != 0x80U; });
  return lead == text.rend() || std::max(1, std::countl_one(static_cast<uint8_t>(*lead))) != lead - text.rbegin() + 1;
}

class Cleaner {
 public:
  explicit Cleaner(std::string_view original) : rest_(original) { result_.text.reserve(original.size() + 1); }

  CleanText run() && {
    while (!atEnd()) {
      if (lineIsEmpty() && !startLine()) break;
      const auto plain = std::ranges::find_if(rest_, [](unsigned char byte) { return kNeedsCleaning[byte]; });
      copy(plain - rest_.begin());
      if (!atEnd()) cleanOne();
    }
    endLine();
    return std::move(result_);
  }

 private:
  bool takeLineBreak() {
    if (!rest_.starts_with('\n') && !rest_.starts_with('\r')) return false;
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
    ++lineIndex_;
    return true;
  }

  // Also steps over continuations, which may fall anywhere, even between the two characters that open a comment.
  bool atEnd() {
    while (rest_.size() > 1 && rest_[0] == '\\' && (rest_[1] == '\n' || rest_[1] == '\r')) {
      rest_.remove_prefix(1);
      takeLineBreak();
    }
    return rest_.empty();
  }

  bool take(char expected) {
    if (atEnd() || rest_[0] != expected) return false;
    rest_.remove_prefix(1);
    return true;
  }

  void copy(size_t count) {
    result_.text += rest_.substr(0, count);
    rest_.remove_prefix(count);
  }

  [[nodiscard]] bool lineIsEmpty() const { return result_.text.size() == lineStart_; }
  [[nodiscard]] bool inDirective() const { return result_.text[lineStart_] == '#'; }

  bool startLine() {
    while (take(' ')) continue;
    startIndex_ = lineIndex_;
    return !atEnd();
  }

  void endLine() {
    if (lineIsEmpty()) return;
    result_.text += '\n';
    result_.lineIndices.push_back(startIndex_);
    lineStart_ = result_.text.size();
  }

  void addSpace() {
    if (!lineIsEmpty()) result_.text += ' ';
  }

  void cleanOne() {
    if (takeLineBreak()) {
      endLine();
    } else if (take('/')) {
      afterSlash();
    } else if (take('\t') || take('\f') || take('\v')) {
      addSpace();
    } else {
      // The path of an #include may hold "//".
      const size_t close = rest_[0] == '"' && inDirective() ? rest_.find_first_of("\"\r\n", 1) : 0;
      copy(close < rest_.size() && rest_[close] == '"' ? close + 1 : 1);
    }
  }

  void afterSlash() {
    if (take('/')) {
      skipLineComment();
    } else if (take('*')) {
      skipBlockComment();
    } else {
      result_.text += '/';
    }
  }

  void skipLineComment() {
    const char* start = rest_.data();
    while (!atEnd() && rest_[0] != '\n' && rest_[0] != '\r') {
      rest_.remove_prefix(1);
      // In Shift JIS, GBK and Big5 a character's second byte may be a backslash, which must not swallow the next line.
      if (rest_.starts_with('\\') && endsWithinCharacter({start, rest_.data()})) rest_.remove_prefix(1);
    }
  }

  void skipBlockComment() {
    const int opened = lineIndex_;
    addSpace();
    while (!atEnd()) {
      if (take('*')) {
        if (take('/')) return;
      } else if (!takeLineBreak()) {
        rest_.remove_prefix(1);
      } else if (!inDirective()) {
        endLine();
      }
    }
    result_.unclosedComment = opened;
  }

  std::string_view rest_;
  CleanText result_;
  size_t lineStart_ = 0;
  int lineIndex_ = 0;
  int startIndex_ = 0;
};

}  // namespace

CleanText clean(std::string_view original) { return Cleaner(original).run(); }

std::vector<Token> tokenize(std::string_view text) {
  std::vector<Token> tokens;
  tokens.reserve(text.size() / 2 + 2);
  bool inDirective = false;
  for (size_t at = 0; at < text.size();) {
    const size_t start = at;
    const char first = text[at++];
    if (first == ' ' || (first == '\n' && !inDirective)) continue;
    TokenKind kind = TokenKind::Symbol;
    if (first == '\n') {
      kind = TokenKind::End;
      inDirective = false;
    } else if (first == '#' && (start == 0 || text[start - 1] == '\n')) {
      kind = TokenKind::Hash;
      inDirective = true;
    } else if (isDigit(first) || (first == '.' && at < text.size() && isDigit(text[at]))) {
      kind = TokenKind::Number;
      while (at < text.size() && (isWordCharacter(text[at]) || text[at] == '.')) ++at;
    } else if (isWordCharacter(first)) {
      kind = TokenKind::Word;
      while (at < text.size() && isWordCharacter(text[at])) ++at;
    }
    Token& token = tokens.emplace_back();
    token.text = {text.data() + start, kind == TokenKind::End ? 0 : at - start};
    token.kind = kind;
  }
  tokens.resize(tokens.size() + (inDirective ? 2 : 1), {text.substr(text.size()), TokenKind::End});
  return tokens;
}

bool isWordCharacter(char character) { return kWordCharacters[static_cast<unsigned char>(character)]; }

bool isListed(std::string_view word, std::string_view list) {
  if (word.empty()) return false;
  for (size_t at = list.find(word); at != std::string_view::npos; at = list.find(word, at + 1)) {
    const size_t end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) return true;
  }
  return false;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    parts.push_back(text.substr(0, text.find(separator)));
    text.remove_prefix(std::min(text.size(), parts.back().size() + 1));
  }
  return parts;
}

}  // namespace glshot::glsl
