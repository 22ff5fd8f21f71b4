#include "load/models/formats/word_lines.h"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "base/text.h"

namespace glshot {

WordLines::WordLines(std::shared_ptr<const TextFile> file) : file_(std::move(file)), rest_(file_->text) {
  if (rest_.starts_with(kByteOrderMark)) rest_.remove_prefix(kByteOrderMark.size());
}

bool WordLines::next() {
  words.clear();
  while (words.empty() && !rest_.empty()) readLine();
  if (words.empty()) return false;
  // The line would pass for one with an unknown keyword, and be left out.
  if (!words.front().starts_with('#') && words.front().find("\u00A0") != std::string_view::npos)
    throw damagedMesh(at(words.front()), "this line holds a no-break space (U+00A0); use an ordinary space");
  return true;
}

void WordLines::readLine() {
  size_t start = 0;
  for (size_t at = 0;; ++at) {
    const char next = at < rest_.size() ? rest_[at] : '\n';
    if (next != ' ' && next != '\t' && next != '\r' && next != '\n') continue;
    if (at > start) words.push_back(rest_.substr(start, at - start));
    start = at + 1;
    if (next != '\n' && (next != '\r' || rest_.substr(start).starts_with('\n'))) continue;
    if (words.empty() || words.back() != "\\") break;
    words.pop_back();  // a backslash joins two lines
  }
  rest_.remove_prefix(std::min(start, rest_.size()));
}

std::string_view WordLines::nameFrom(size_t word) const {
  if (word >= words.size()) return {};
  const std::string_view name(words[word].begin(), words.back().end());
  const bool isQuoted = name.size() > 1 && name.front() == '"' && name.find('"', 1) == name.size() - 1;
  return isQuoted ? name.substr(1, name.size() - 2) : name;
}

std::span<const std::string_view> WordLines::wordsBeforeComment() const {
  return {words.begin(), std::ranges::find(words, '#', [](std::string_view word) { return word.front(); })};
}

double WordLines::numberOrNan(std::string_view word) const {
  return word.find(".#") == std::string_view::npos ? number(word) : NAN;
}

glm::dvec3 WordLines::vectorOf(std::span<const std::string_view> values) const {
  return {numberOrNan(values[0]), numberOrNan(values[1]), numberOrNan(values[2])};
}

void requireText(const TextFile& file, std::string_view kind) {
  if (file.text.find('\0') == std::string::npos) return;
  throw damagedMesh(Location::ofFile(file.name), fmt::format("it holds zero bytes, but {} is UTF-8 text", kind));
}

bool equalsInAnyCase(std::string_view word, std::string_view lowerCase) {
  return std::ranges::equal(word, lowerCase, {}, [](unsigned char letter) { return std::tolower(letter); });
}

}  // namespace glshot
