#include "glsl/passes/edits.h"

#include <algorithm>

namespace glshot::glsl {

void Edits::replaceWord(std::string_view word, const std::string& text) {
  for (const Token* use : code_.uses(word)) replace(use, text);
}

void Edits::erase(const Token* first, const Token* end) {
  for (const Token* token = first; token != end && !token->isEnd(); token = token->next()) replace(token, "");
}

std::string Edits::spelling(const Token* token) const {
  const auto edit = edits_.find(token);
  return edit == edits_.end() ? std::string(token->text) : edit->second.replacement.value_or(std::string(token->text));
}

std::string Edits::spelling(const Token* first, const Token* end) const {
  std::string text;
  for (const Token* token = first; token != end && !token->isEnd(); token = token->next()) {
    // An operator such as << is two tokens, which must stay together.
    if (token != first && token[-1].text.end() != token->text.begin()) text += ' ';
    text += spelling(token);
  }
  return text;
}

void Edits::apply(std::string& text, std::vector<int>& sourceLines, int firstLine) const {
  int line = firstLine;
  sourceLines.push_back(line);
  const char* copied = code_.text().data();
  const auto copyUpTo = [&](const char* end) {
    text.append(copied, end);
    for (auto breaks = std::count(copied, end, '\n'); breaks > 0; --breaks) sourceLines.push_back(++line);
  };
  for (const auto& [token, edit] : edits_) {
    copyUpTo(token->text.data());
    if (edit.isPulledUp && text.ends_with('\n')) {
      text.back() = ' ';
      sourceLines.pop_back();
    }
    const auto start = std::ssize(text);
    text.append(edit.before).append(edit.replacement ? *edit.replacement : token->text).append(edit.after);
    sourceLines.insert(sourceLines.end(), std::count(text.begin() + start, text.end(), '\n'), line);
    copied = token->text.data() + token->text.size();
  }
  copyUpTo(code_.text().data() + code_.text().size());
  sourceLines.pop_back();  // no line follows the last line break
}

}  // namespace glshot::glsl
