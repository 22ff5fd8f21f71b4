#include "glsl/source/operators.h"

#include <array>
#include <cassert>
#include <charconv>

#include "glsl/source/token.h"

namespace glshot::glsl {

int precedenceOf(std::string_view symbol) {
  constexpr auto kLevels =
      std::to_array<std::string_view>({"||", "^^", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"});
  for (size_t level = 0; level < kLevels.size(); ++level) {
    if (isListed(symbol, kLevels[level])) return static_cast<int>(level) + 1;
  }
  return 0;
}

std::optional<int64_t> applyToIntegers(std::string_view symbol, int64_t left, int64_t right) {
  const auto bits = static_cast<uint64_t>(left);
  if (symbol == "+") return bits + right;
  if (symbol == "-") return bits - right;
  if (symbol == "*") return bits * right;
  if (symbol == "&") return bits & right;
  if (symbol == "|") return bits | right;
  if (symbol == "^") return bits ^ right;
  if (symbol == "&&") return left != 0 && right != 0;
  if (symbol == "||") return left != 0 || right != 0;
  if (symbol == "^^") return (left != 0) != (right != 0);
  if (symbol == "/" || symbol == "%") {
    if (right == 0) return std::nullopt;
    if (right == -1) return symbol == "/" ? -bits : 0;
    return symbol == "/" ? left / right : left % right;
  }
  if (symbol == "<<" || symbol == ">>") {
    if (right < 0 || right >= 64) return std::nullopt;
    return symbol == "<<" ? static_cast<int64_t>(bits << right) : left >> right;
  }
  const std::optional<bool> compared = applyComparison(symbol, left, right);
  assert(compared);
  return compared;
}

std::optional<int64_t> integerLiteral(std::string_view text) {
  if (text.ends_with('u') || text.ends_with('U')) text.remove_suffix(1);
  const bool isHexadecimal = text.starts_with("0x") || text.starts_with("0X");
  const int base = isHexadecimal ? 16 : text.starts_with('0') ? 8 : 10;
  if (isHexadecimal) text.remove_prefix(2);
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  // One that is too large is still an integer, and the driver judges it.
  if (end != text.data() + text.size() || error == std::errc::invalid_argument) return std::nullopt;
  return error == std::errc() ? value : UINT64_MAX;
}

}  // namespace glshot::glsl
