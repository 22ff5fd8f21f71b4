#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

// What the expressions of #if and those of the language have in common.
namespace glshot::glsl {

// Of a binary operator: the higher binds tighter. 0 for any other text.
int precedenceOf(std::string_view symbol);

// Wraps round on overflow. Nothing for a division by zero, or a shift by a negative or too large number.
std::optional<int64_t> applyToIntegers(std::string_view symbol, int64_t left, int64_t right);

// Decimal, octal or hexadecimal, with or without a "u".
std::optional<int64_t> integerLiteral(std::string_view text);

template <typename Number>
std::optional<bool> applyComparison(std::string_view symbol, Number left, Number right) {
  if (symbol == "<") return left < right;
  if (symbol == ">") return left > right;
  if (symbol == "<=") return left <= right;
  if (symbol == ">=") return left >= right;
  if (symbol == "==") return left == right;
  if (symbol == "!=") return left != right;
  return std::nullopt;
}

}  // namespace glshot::glsl
