#include "glsl/source/lexer.h"

#include <algorithm>

#include "base/text.h"
#include "glsl/source/characters.h"

namespace glshot::glsl {
namespace {

// The pieces as one text in which continued lines are joined and every line ends in '\n'.
struct JoinedText {
  std::string text;
  std::vector<size_t> lineStarts;  // where each line of the pieces went
  std::shared_ptr<FileLines> lines = std::make_shared<FileLines>();

  void add(const SourcePiece& piece) {
    const std::string_view all = piece.text;
    if (looksLikeUtf16(all)) throw badInput({piece.where.file}, "the shader is saved as UTF-16; save it as UTF-8");
    size_t at = 0;
    do {
      lines->add(piece, at);
      if (at == 0 && all.starts_with(kByteOrderMark)) at = kByteOrderMark.size();
      size_t end = at;
      while (end < all.size() && all[end] != '\n' && all[end] != '\r') ++end;
      addLine(all.substr(at, end - at));
      at = end + (all.substr(end).starts_with("\r\n") ? 2 : 1);
    } while (at < all.size());
  }

  void addLine(std::string_view line) {
    lineStarts.push_back(text.size());
    // In Shift JIS, GBK and Big5 a character's second byte may be a backslash, which must not swallow the next line.
    const bool continues = line.ends_with('\\') && !endsWithinCharacter(line.substr(0, line.size() - 1));
    text += line.substr(0, line.size() - (continues ? 1 : 0));
    if (!continues) text += '\n';
  }
};

DirectiveKind kindOfDirective(std::string_view name) {
  if (isListed(name, "if ifdef ifndef")) return DirectiveKind::If;
  if (name == "elif") return DirectiveKind::Elif;
  if (name == "else") return DirectiveKind::Else;
  return name == "endif" ? DirectiveKind::Endif : DirectiveKind::Other;
}

class Lexer {
 public:
  Lexer(JoinedText joined, Words& words)
      : words_(words), text_(words.keep(std::move(joined.text += '\n'))), lineStarts_(std::move(joined.lineStarts)) {
    file_.lines = std::move(joined.lines);
    file_.code.reserve(text_.size() / 3);
  }

  SourceFile run() && {
    while (at_ < text_.size()) {
      const char first = text_[at_];
      if (first == '\n') {
        endLine();
      } else if (first == ' ' || first == '\t' || first == '\f' || first == '\v') {
        skipTo(at_ + 1);
      } else if (first == '/' && (text_[at_ + 1] == '/' || text_[at_ + 1] == '*')) {
        readComment();
      } else if (first == '#' && startsLine_) {
        directive_.emplace();
        startsLine_ = false;
        ++at_;
      } else {
        readToken();
      }
    }
    if (!open_.empty()) report(file_.directives[open_.back()], "this #if is never closed by #endif");
    return std::move(file_);
  }

 private:
  uint32_t lineIndex() {
    while (lineIndex_ + 1 < lineStarts_.size() && lineStarts_[lineIndex_ + 1] <= at_) ++lineIndex_;
    return lineIndex_;
  }

  void skipTo(size_t end) {
    at_ = end;
    followsSpace_ = true;
  }

  void endLine() {
    skipTo(at_ + 1);
    startsLine_ = true;
    if (directive_ && !directive_->empty()) addDirective(std::move(*directive_));
    directive_.reset();
  }

  void readComment() {
    const bool isBlock = text_[at_ + 1] == '*';
    const size_t close = text_.find(isBlock ? "*/" : "\n", at_ + 2);
    if (close == std::string_view::npos) {
      file_.mistake = {lineIndex(), "this comment is never closed by \"*/\"", "/*"};
      return skipTo(text_.size());
    }
    const size_t end = close + (isBlock ? 2 : 0);
    file_.comments.push_back({text_.substr(at_, end - at_), lineIndex()});
    skipTo(end);
  }

  void readToken() {
    const auto [kind, length] = measureToken();
    const Token token{words_.of(text_.substr(at_, length)), lineIndex(), kind, followsSpace_, !open_.empty()};
    (directive_ ? *directive_ : file_.code).push_back(token);
    at_ += length;
    startsLine_ = followsSpace_ = false;
  }

  // The text ends in '\n', so every scan stops within it.
  [[nodiscard]] std::pair<TokenKind, size_t> measureToken() const {
    const char* start = text_.data() + at_;
    if (isDigit(start[0]) || (start[0] == '.' && isDigit(start[1]))) return {TokenKind::Number, numberLength(start)};
    size_t length = 0;
    while (isNameCharacter(start[length])) ++length;
    if (length > 0) return {TokenKind::Name, length};
    const auto byte = static_cast<uint8_t>(start[0]);
    if (byte < ' ' || byte > '~') return {TokenKind::Stray, lengthOfCharacter(text_.substr(at_))};
    return {TokenKind::Symbol, std::max(symbolLength(start), fileNameLength())};
  }

  // As in C, a malformed number is one token.
  static size_t numberLength(const char* start) {
    const bool isHexadecimal = start[0] == '0' && (start[1] | 0x20) == 'x';
    const auto isExponentSign = [&](const char* at) {
      return (*at == '+' || *at == '-') && (at[-1] | 0x20) == 'e' && !isHexadecimal;
    };
    const char* end = start + 1;
    while (isNameCharacter(*end) || *end == '.' || isExponentSign(end)) ++end;
    return end - start;
  }

  static size_t symbolLength(const char* start) {
    const auto isAnyOf = [&](std::string_view symbols) { return symbols.find(start[0]) != std::string_view::npos; };
    if (start[1] == start[0] && isAnyOf("<>")) return start[2] == '=' ? 3 : 2;
    return (start[1] == start[0] && isAnyOf("+-&|^#")) || (start[1] == '=' && isAnyOf("+-*/%<>=!&|^")) ? 2 : 1;
  }

  // What follows #include is one token with its quotes, since a path may hold "//".
  [[nodiscard]] size_t fileNameLength() const {
    if (!directive_ || directive_->size() != 1 || !directive_->front().is("include")) return 0;
    if (text_[at_] != '"' && text_[at_] != '<') return 0;
    const size_t close = text_.find_first_of(text_[at_] == '<' ? ">\n" : "\"\n", at_ + 1);
    return text_[close] == '\n' ? 0 : close + 1 - at_;
  }

  void addDirective(std::vector<Token> tokens) {
    if (tokens.size() > 1 && tokens[0].is("pragma") && tokens[1].is("once")) file_.hasPragmaOnce = true;
    const DirectiveKind kind = kindOfDirective(tokens.front().text());
    file_.directives.push_back({std::move(tokens), kind, file_.code.size()});
    if (kind == DirectiveKind::Other) return;
    Directive& arm = file_.directives.back();
    arm.testsMacros = std::ranges::any_of(std::span(arm.tokens).subspan(1), &Token::isName);
    if (kind != DirectiveKind::If) closeArm();
    if (kind != DirectiveKind::Endif) open_.push_back(file_.directives.size() - 1);
  }

  void closeArm() {
    Directive& directive = file_.directives.back();
    if (open_.empty()) return report(directive, fmt::format("this #{} has no #if", directive.name()));
    Directive& arm = file_.directives[open_.back()];
    if (arm.kind == DirectiveKind::Else && directive.kind != DirectiveKind::Endif) {
      report(directive, fmt::format("this #{} follows an #else", directive.name()));
    }
    directive.testsMacros |= arm.testsMacros;
    arm.nextArm = file_.directives.size() - 1;
    open_.pop_back();
  }

  void report(const Directive& directive, std::string message) {
    if (!file_.mistake) file_.mistake = {directive.tokens.front().line, std::move(message)};
  }

  Words& words_;
  std::string_view text_;
  std::vector<size_t> lineStarts_;
  SourceFile file_;
  size_t at_ = 0;
  uint32_t lineIndex_ = 0;
  bool startsLine_ = true;
  bool followsSpace_ = false;
  std::optional<std::vector<Token>> directive_;  // the one that is being read
  std::vector<size_t> open_;                     // the directive of each open arm
};

}  // namespace

SourceFile lex(std::span<const SourcePiece> pieces, Words& words) {
  JoinedText joined;
  for (const SourcePiece& piece : pieces) joined.add(piece);
  return Lexer(std::move(joined), words).run();
}

}  // namespace glshot::glsl
