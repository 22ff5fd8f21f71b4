#include "base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <numeric>
#include <vector>

namespace glshot {
namespace {

// Levenshtein's distance, with a swap of neighbours as one step.
size_t editDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> older(b.size() + 1);
  std::vector<size_t> old(b.size() + 1);
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::string lowerCase(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
  return fmt::format("{}", fmt::join(parts, separator));
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    parts.push_back(text.substr(0, text.find(separator)));
    text.remove_prefix(std::min(text.size(), parts.back().size() + 1));
  }
  return parts;
}

std::string shellQuoted(std::string_view word) {
  const auto isPlain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("-_./,:%+").find(char(letter)) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, isPlain)) return std::string(word);
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return quoted + "'";
}

std::string notAnOption(std::string_view path) { return fmt::format("{}{}", path.starts_with('-') ? "./" : "", path); }

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

bool looksLikeName(std::string_view text) {
  return !text.empty() && (std::isalpha(static_cast<unsigned char>(text.front())) != 0 || text.front() == '_');
}

std::optional<double> typedNumber(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::optional<double> typedRate(std::string_view text) {
  const size_t slash = text.find('/');
  const double frames = typedNumber(text.substr(0, slash)).value_or(0);
  const double seconds = slash == std::string_view::npos ? 1 : typedNumber(text.substr(slash + 1)).value_or(0);
  if (frames <= 0 || seconds <= 0 || !std::isnormal(frames / seconds)) return std::nullopt;
  return frames / seconds;
}

std::optional<std::string> nearestName(std::string_view unknown, std::span<const std::string> known,
                                       size_t mostMistakes) {
  constexpr size_t kLongestName = 100;
  constexpr size_t kShortestStart = 3;
  const std::string typed = lowerCase(unknown.substr(0, kLongestName));
  // All files of a kind share their extension, so it is no sign of likeness.
  const size_t allowed = std::min(mostMistakes, (std::min(typed.rfind('.'), typed.size()) + 1) / 3);
  std::optional<std::string> nearest;
  size_t fewest = SIZE_MAX;
  for (const std::string& name : known) {
    const std::string candidate = lowerCase(name.substr(0, kLongestName));
    const size_t mistakes = editDistance(typed, candidate);
    const bool sharesStart = std::min(typed.size(), candidate.size()) >= kShortestStart &&
                             (typed.starts_with(candidate) || candidate.starts_with(typed));
    if (mistakes >= fewest || (mistakes > allowed && !sharesStart)) continue;
    fewest = mistakes;
    nearest = name;
  }
  return nearest;
}

std::string didYouMean(std::string_view unknown, std::span<const std::string> known) {
  const auto nearest = nearestName(unknown, known);
  return nearest ? fmt::format("; did you mean \"{}\"?", *nearest) : "";
}

std::string suggestion(std::string_view unknown, std::span<const std::string> known) {
  constexpr size_t kMostListed = 16;
  std::string hint = didYouMean(unknown, known);
  if (!hint.empty() || known.empty() || known.size() > kMostListed) return hint;
  return fmt::format("; expected {}\"{}\"", known.size() == 1 ? "" : "one of ", fmt::join(known, "\", \""));
}

}  // namespace glshot
