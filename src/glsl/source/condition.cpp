#include "glsl/source/condition.h"

#include <utility>

#include "base/limits.h"
#include "glsl/source/characters.h"
#include "glsl/source/operators.h"

namespace glshot::glsl {

ConditionReader::ConditionReader(Macros& macros, std::span<const Token> tokens, uint32_t line, bool isEs,
                                 IsDefined isDefined)
    : lines_(macros.lines),
      expander_(macros, std::vector(tokens.begin(), tokens.end())),
      line_(line),
      isEs_(isEs),
      isDefined_(std::move(isDefined)),
      token_(expander_.next()) {}

void ConditionReader::requireEnd() const {
  if (!atEnd()) failAt(token_);
}

int64_t ConditionReader::binary(int lowestPrecedence, bool counts) {
  int64_t left = unary(counts);
  while (precedenceOf(token_.text()) >= lowestPrecedence && !token_.is("^^")) {
    const std::string_view symbol = std::exchange(token_, expander_.next()).text();
    const bool isSettled = (symbol == "&&" && left == 0) || (symbol == "||" && left != 0);
    const int64_t right = binary(precedenceOf(symbol) + 1, counts && !isSettled);
    const std::optional<int64_t> result = applyToIntegers(symbol, left, right);
    if (!result && counts) lines_.fail(line_, fmt::format("{} {} {} has no value", left, symbol, right));
    left = result.value_or(0);
  }
  return left;
}

int64_t ConditionReader::unary(bool counts) {
  if (++depth_ > limits::kShaderNesting) {
    lines_.fail(line_, fmt::format("this expression nests deeper than the limit of {}", limits::kShaderNesting));
  }
  const int64_t value = operand(counts);
  --depth_;
  return value;
}

int64_t ConditionReader::operand(bool counts) {
  if (token_.is("defined")) return defined();
  const Token first = std::exchange(token_, expander_.next());
  if (first.is("+")) return unary(counts);
  if (first.is("-")) return static_cast<int64_t>(-static_cast<uint64_t>(unary(counts)));
  if (first.is("~")) return ~unary(counts);
  if (first.is("!")) return unary(counts) == 0 ? 1 : 0;
  if (first.is("(")) {
    const int64_t value = binary(1, counts);
    if (!token_.is(")")) failAt(token_);
    token_ = expander_.next();
    return value;
  }
  if (first.isName()) {
    if (isDefined_(first) && first.text().starts_with("GL_")) return 1;  // the driver's, for an extension
    if (!isEs_ || !counts) return 0;
    lines_.fail(line_, fmt::format("\"{0}\" is no macro; define it, or write defined({0})", first.text()),
                first.text());
  }
  const std::optional<int64_t> number = integerLiteral(first.text());
  if (!number) failAt(first);
  return *number;
}

int64_t ConditionReader::defined() {
  macroGaveDefined_ |= token_.isFromMacro;
  Token name = expander_.nextUnexpanded();
  const bool hasParentheses = name.is("(");
  if (hasParentheses) name = expander_.nextUnexpanded();
  if (!name.isName() || (hasParentheses && !expander_.nextUnexpanded().is(")"))) {
    lines_.fail(line_, "\"defined\" takes the name of one macro");
  }
  token_ = expander_.next();
  return isDefined_(name) ? 1 : 0;
}

void ConditionReader::failAt(const Token& token) const {
  if (token.kind == TokenKind::Stray) lines_.fail(line_, describeStray(token.text()), token.text());
  if (token.isEnd()) lines_.fail(line_, "this directive's expression is unfinished");
  lines_.fail(line_, fmt::format("unexpected \"{}\": a directive takes an expression of integers", token.text()),
              token.text());
}

}  // namespace glshot::glsl
