#pragma once

#include <charconv>
#include <string_view>
#include <vector>

#include "load/models/model_file.h"

namespace glshot {

// Steps through the lines of a text that are not blank, and splits each at its spaces.
class WordLines {
 public:
  explicit WordLines(std::shared_ptr<const TextFile> file);

  bool next();

  // From the start of one word to the end of the line, for a name that may hold spaces. Without quotes around it.
  [[nodiscard]] std::string_view nameFrom(size_t word) const;
  [[nodiscard]] std::span<const std::string_view> wordsBeforeComment() const;
  // What follows the line.
  [[nodiscard]] std::string_view rest() const { return rest_; }
  [[nodiscard]] Location at(std::string_view word) const { return {file_, size_t(word.data() - file_->text.data())}; }

  template <typename Number = double>
  [[nodiscard]] Number number(std::string_view word) const {
    Number value{};
    const auto [end, error] = std::from_chars(word.begin() + word.starts_with('+'), word.end(), value);
    if (error != std::errc() || end != word.end()) throw damagedMesh(at(word), "a number is needed here");
    return value;
  }

  // Any number, or NaN for what old C libraries print in its place, such as -1.#IND00.
  [[nodiscard]] double numberOrNan(std::string_view word) const;
  // Of the first three.
  [[nodiscard]] glm::dvec3 vectorOf(std::span<const std::string_view> values) const;

  std::vector<std::string_view> words;

 private:
  void readLine();

  std::shared_ptr<const TextFile> file_;
  std::string_view rest_;
};

// Bad input for a file with zero bytes in it, as one saved as UTF-16 has. `kind` is "an OBJ file".
void requireText(const TextFile& file, std::string_view kind);

bool equalsInAnyCase(std::string_view word, std::string_view lowerCase);

}  // namespace glshot
