#include "cli/values.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/limits.h"
#include "base/text.h"

namespace glshot {
namespace {

std::optional<int> wholeIn(std::string_view text, int least, int most) {
  const std::optional<double> value = typedNumber(text);
  if (!value || *value != std::floor(*value) || *value < least || *value > most) return std::nullopt;
  return static_cast<int>(*value);
}

// The second part is empty where there is no separator.
std::pair<std::string_view, std::string_view> splitAt(std::string_view text, std::string_view separators) {
  const size_t at = text.find_first_of(separators);
  return {text.substr(0, at), at == std::string_view::npos ? "" : text.substr(at + 1)};
}

}  // namespace

double parseNumber(std::string_view text, double least, double most) {
  const std::optional<double> value = typedNumber(text);
  if (value && *value >= least && *value <= most) return *value;
  if (least == std::numeric_limits<double>::lowest()) throw BadValue("a number");
  if (most == std::numeric_limits<double>::max()) throw BadValue(fmt::format("a number of at least {}", least));
  throw BadValue(fmt::format("a number from {} to {}", least, most));
}

double parsePositive(std::string_view text) {
  const double value = typedNumber(text).value_or(0);
  if (value <= 0) throw BadValue("a number above 0");
  return value;
}

int parseWhole(std::string_view text, int least, int most) {
  if (const std::optional<int> value = wholeIn(text, least, most)) return *value;
  throw BadValue(fmt::format("a whole number from {} to {}", least, most));
}

Path parsePath(std::string_view text) {
  if (text.empty()) throw BadValue("a path");
  return text;
}

Size parseSize(std::string_view text) {
  const auto [left, right] = splitAt(text, "xX");
  const std::optional<int> width = wholeIn(left, 1, limits::kOutputSide);
  const std::optional<int> height = wholeIn(right, 1, limits::kOutputSide);
  if (width && height) return {*width, *height};
  throw BadValue(fmt::format("a size such as 1920x1080, each side from 1 to {}", limits::kOutputSide));
}

double parseRate(std::string_view text) {
  if (const std::optional<double> rate = typedRate(text)) return *rate;
  throw BadValue("a rate above 0, such as 30, 29.97 or 30000/1001");
}

Shard parseShard(std::string_view text) {
  const auto [left, right] = splitAt(text, "/");
  const std::optional<int> count = wholeIn(right, 1, std::numeric_limits<int>::max());
  const std::optional<int> index = wholeIn(left, 0, count.value_or(1) - 1);
  if (count && index) return {*index, *count};
  throw BadValue("I/N with I from 0 to N-1, such as 0/4");
}

std::pair<std::string, std::string> parseAssignment(std::string_view text, std::string_view form) {
  const auto [name, value] = splitAt(text, "=");
  if (name.empty() || value.empty()) throw BadValue(std::string(form));
  return {std::string(name), std::string(value)};
}

std::string parseChoice(std::string_view text, const std::vector<std::string>& choices) {
  std::string choice = lowerCase(text);
  if (std::ranges::find(choices, choice) == choices.end()) throw BadValue("one of " + join(choices, ", "));
  return choice;
}

}  // namespace glshot
