#pragma once

#include <algorithm>
#include <string_view>

// Finds the places of values in JSON text. nlohmann's parser judges the syntax but does not say where things are.
namespace glshot {

struct JsonToken {
  size_t start = 0;
  size_t end = 0;
  char first = '\0';  // NUL at the end of the text

  [[nodiscard]] bool isNumber() const { return first == '-' || (first >= '0' && first <= '9'); }
  [[nodiscard]] std::string_view in(std::string_view text) const { return text.substr(start, end - start); }
};

inline bool isJsonSpace(char byte) { return byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t'; }

// Past spaces and whole comments.
inline size_t skipJsonBlanks(std::string_view text, size_t at) {
  while (at < text.size()) {
    if (isJsonSpace(text[at])) {
      ++at;
    } else if (text[at] == '/' && text.substr(at, 2) == "//") {
      at = std::min(text.find_first_of("\r\n", at), text.size());
    } else if (text[at] == '/' && text.substr(at, 2) == "/*" && text.find("*/", at + 2) != std::string_view::npos) {
      at = text.find("*/", at + 2) + 2;
    } else {
      break;
    }
  }
  return at;
}

// The next bracket, string, number or word. Commas and colons are passed over.
inline JsonToken nextJsonToken(std::string_view text, size_t at) {
  const auto isBracket = [](char byte) { return byte == '[' || byte == ']' || byte == '{' || byte == '}'; };
  const auto isSeparator = [](char byte) { return byte == ',' || byte == ':'; };
  at = skipJsonBlanks(text, at);
  if (at < text.size() && isSeparator(text[at])) at = skipJsonBlanks(text, at + 1);
  if (at >= text.size()) return {text.size(), text.size()};

  size_t end = at + 1;
  if (text[at] == '"') {
    while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
    end = std::min(end + 1, text.size());
  } else if (!isBracket(text[at])) {
    while (end < text.size() && !isSeparator(text[end]) && !isBracket(text[end]) && !isJsonSpace(text[end]) &&
           text[end] != '/') {
      ++end;
    }
  }
  return {at, end, text[at]};
}

}  // namespace glshot
