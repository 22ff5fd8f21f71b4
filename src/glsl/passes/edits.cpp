#include "glsl/passes/edits.h"

#include <algorithm>
#include <cassert>
#include <charconv>

#include "base/limits.h"

namespace glshot::glsl {

// Starts a new line wherever the tokens' line changes, so that each of the driver's lines has one origin.
class Edits::Printer {
 public:
  explicit Printer(const Edits& edits) : edits_(edits), tokens_(edits.tree_.source.tokens) {
    result_.text.reserve(tokens_.size() * 5);
    result_.lines.push_back(kOwnLine);
  }

  DriverText run(std::string_view before, std::string_view after) && {
    printText(before, {});
    printSpan({0, static_cast<uint32_t>(tokens_.size() - 1)}, false);
    moveTo(kOwnLine);
    printText(after, {});
    return std::move(result_);
  }

 private:
  void moveTo(uint32_t line) {
    if (result_.lines.back() == line) return;
    if (!result_.text.ends_with('\n')) breakLine();
    result_.lines.back() = line;
  }

  void breakLine() {
    result_.text += '\n';
    result_.lines.push_back(result_.lines.back());
    requireRoom();
  }

  void requireRoom() const {
    if (result_.text.size() > limits::kDriverShaderBytes) failAsTooLarge(edits_.tree_, result_.lines.back());
  }

  // `edited` is the span whose edit this text belongs to.
  void printText(std::string_view text, Span edited) {
    for (size_t at = 0; at < text.size(); ++at) {
      if (text[at] == '\n') {
        breakLine();
      } else if (text[at] != kQuoteStart) {
        result_.text += text[at];
      } else {
        Span quoted;
        const char* end = text.data() + text.size();
        at = std::from_chars(std::from_chars(&text[at + 1], end, quoted.first).ptr + 1, end, quoted.end).ptr -
             text.data();
        assert(text[at] == kQuoteEnd);
        result_.text += ' ';
        printSpan(quoted, quoted == edited);
        requireRoom();
      }
    }
    if (!text.empty() && !text.ends_with('\n')) result_.text += ' ';
  }

  // `isBare` leaves out the edit of exactly this span.
  void printSpan(Span span, bool isBare) {
    for (uint32_t at = span.first; at < span.end;) {
      moveTo(tokens_[at].line);
      const auto* entry = edits_.tokens_[at].startsEdit ? outermostEdit(at, span, isBare) : nullptr;
      if (entry == nullptr) {
        printToken(at++);
        continue;
      }
      const auto& [edited, edit] = *entry;
      printText(edit.before, edited);
      edit.replacement ? printText(*edit.replacement, edited) : printSpan(edited, true);
      printText(edit.after, edited);
      at = edited.end;
    }
  }

  [[nodiscard]] const std::pair<const Span, Edit>* outermostEdit(uint32_t at, Span within, bool isBare) const {
    const bool isFirst = at == within.first;
    const auto found = edits_.edits_.lower_bound({at, !isFirst ? UINT32_MAX : within.end - (isBare ? 1 : 0)});
    if (found == edits_.edits_.end() || found->first.first != at) return nullptr;
    assert(found->first.end <= within.end);
    return &*found;
  }

  void printToken(uint32_t index) {
    const TokenEdit& edit = edits_.tokens_[index];
    const Token& token = tokens_[index];
    result_.text +=
        edit.spelling == 0 ? token.text() : std::string_view(edits_.spellings_).substr(edit.spelling, edit.length);
    // Short lines, since a message may show one of glshot's own.
    if (token.line == kOwnLine && token.is(";")) return breakLine();
    result_.text += ' ';
  }

  const Edits& edits_;
  const std::vector<Token>& tokens_;
  DriverText result_;
};

Edits::Edit& Edits::editOf(Span span) {
  assert(span.first < span.end && span.end < tokens_.size());
  tokens_[span.first].startsEdit = true;
  return edits_[span];
}

void Edits::respell(uint32_t token, std::string_view text) {
  assert(text.find(kQuoteStart) == std::string_view::npos);
  tokens_[token].spelling = spellings_.size();
  tokens_[token].length = text.size();
  spellings_ += text;
}

void Edits::replace(Span span, std::string text) {
  Edit& edit = editOf(span);
  assert(!edit.replacement);
  edit.replacement = std::move(text);
}

void Edits::wrap(Span span, std::string_view before, std::string_view after) {
  Edit& edit = editOf(span);
  if (!before.empty()) edit.before.insert(0, " ").insert(0, before);
  if (!after.empty()) edit.after.append(" ").append(after);
}

DriverText Edits::print(std::string_view before, std::string_view after) const {
  return Printer(*this).run(before, after);
}

void failAsTooLarge(const Tree& tree, uint32_t line) {
  tree.source.lines.fail(line,
                         fmt::format("with the code that glshot adds, the shader is larger than the limit of {} MiB",
                                     limits::kDriverShaderBytes / limits::kMebibyte));
}

}  // namespace glshot::glsl
