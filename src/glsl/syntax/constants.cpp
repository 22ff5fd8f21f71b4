#include "glsl/syntax/constants.h"

#include <algorithm>
#include <array>
#include <cfloat>
#include <charconv>
#include <cmath>

#include "glsl/source/operators.h"

namespace glshot::glsl {
namespace {

using Kind = Expression::Kind;

// These keep the work linear in the size of the shader.
constexpr int64_t kMostComponents = 256;
constexpr int kMostHeight = 64;

// As a variable of that type would hold it.
std::optional<double> storedAs(Scalar scalar, double number) {
  if (scalar == Scalar::Bool) return number != 0 ? 1 : 0;
  if (!(std::abs(number) <= (scalar >= Scalar::Float ? FLT_MAX : UINT32_MAX))) return std::nullopt;
  if (scalar >= Scalar::Float) return scalar == Scalar::Float ? static_cast<float>(number) : number;
  const auto bits = static_cast<uint32_t>(static_cast<int64_t>(number));
  return scalar == Scalar::Int ? static_cast<double>(static_cast<int32_t>(bits)) : bits;
}

std::optional<Values> storedAs(const Type& type, std::optional<Values> values) {
  if (!values || !type.isNumeric()) return values;
  for (double& number : *values) {
    const std::optional<double> stored = storedAs(type.scalar, number);
    if (!stored) return std::nullopt;
    number = *stored;
  }
  return values;
}

double literalValue(const Expression& literal) {
  if (literal.type->scalar == Scalar::Bool) return literal.text == "true" ? 1 : 0;
  if (literal.type->isInteger()) return static_cast<uint32_t>(integerLiteral(literal.text).value_or(0));
  double number = NAN;
  std::from_chars(literal.text.data(), literal.text.data() + literal.text.size(), number);
  return number;
}

// NaN where it has no value.
double applyToNumbers(std::string_view symbol, const Type& type, double left, double right) {
  if (const std::optional<bool> compared = applyComparison(symbol, left, right)) return *compared ? 1 : 0;
  if (type.isReal())
    return symbol == "+" ? left + right : symbol == "-" ? left - right : symbol == "*" ? left * right : left / right;
  const std::optional<int64_t> result =
      applyToIntegers(symbol, static_cast<int64_t>(left), static_cast<int64_t>(right));
  return result ? static_cast<double>(static_cast<uint32_t>(*result)) : NAN;
}

double applyFunction(std::string_view name, const std::array<double, 3>& arguments) {
  const auto [x, y, z] = arguments;
  if (name == "abs") return std::abs(x);
  if (name == "floor") return std::floor(x);
  if (name == "ceil") return std::ceil(x);
  if (name == "sqrt") return std::sqrt(x);
  if (name == "min") return std::min(x, y);
  if (name == "max") return std::max(x, y);
  if (name == "clamp") return std::min(std::max(x, y), z);
  return NAN;
}

double applyToComponents(const Expression& expression, const std::array<double, 3>& numbers) {
  if (expression.kind == Kind::Call) return applyFunction(expression.text, numbers);
  if (expression.kind == Kind::Binary) return applyToNumbers(expression.text, *expression.type, numbers[0], numbers[1]);
  if (expression.text == "~") return ~static_cast<uint32_t>(static_cast<int64_t>(numbers[0]));
  return expression.text == "-" ? -numbers[0] : expression.text == "!" ? 1 - numbers[0] : numbers[0];
}

// A scalar operand serves every component.
std::optional<Values> componentWise(const Expression& expression, const std::vector<Values>& operands) {
  if (operands.size() > 3) return std::nullopt;
  Values result(expression.type->components());
  for (size_t index = 0; index < result.size(); ++index) {
    std::array<double, 3> numbers{};
    std::ranges::transform(operands, numbers.begin(),
                           [&](const Values& values) { return values[index % values.size()]; });
    result[index] = applyToComponents(expression, numbers);
    if (std::isnan(result[index])) return std::nullopt;
  }
  return result;
}

std::optional<Values> constructed(const Type& type, const std::vector<Values>& operands) {
  Values all;
  for (const Values& operand : operands) all.insert(all.end(), operand.begin(), operand.end());
  if (all.size() == 1) return Values(type.components(), all[0]);
  if (std::ssize(all) < type.components()) return std::nullopt;
  all.resize(type.components());
  return all;
}

std::optional<Values> slice(const Values& whole, double start, int64_t count) {
  if (start < 0 || start + static_cast<double>(count) > static_cast<double>(whole.size())) return std::nullopt;
  const auto first = whole.begin() + static_cast<int64_t>(start);
  return Values(first, first + count);
}

std::optional<Values> selected(const Expression& expression, const std::vector<Values>& operands) {
  const int64_t count = expression.type->components();
  if (expression.kind == Kind::Index) return slice(operands[0], operands[1][0] * static_cast<double>(count), count);
  if (expression.kind == Kind::Member) {
    int64_t start = 0;
    for (const Variable* member : expression.operand(0).type->members) {
      if (member == expression.variable) break;
      start += member->type->components();
    }
    return slice(operands[0], static_cast<double>(start), count);
  }
  Values result;
  for (const char letter : expression.text) result.push_back(operands[0].at(componentNamed(letter)));
  return result;
}

std::optional<Values> combined(const Expression& expression, const std::vector<Values>& operands) {
  if (expression.selectsPart()) return selected(expression, operands);
  switch (expression.kind) {
    case Kind::Choice: return operands[operands[0][0] != 0 ? 1 : 2];
    case Kind::Sequence: return operands[1];
    case Kind::Construct:
    case Kind::List: return constructed(*expression.type, operands);
    default: break;
  }
  if (!isListed(expression.text, "== !=")) return componentWise(expression, operands);
  return Values{(operands[0] == operands[1]) == (expression.text == "==") ? 1.0 : 0.0};
}

std::optional<Values> computed(const Expression& expression) {
  if (expression.kind == Kind::Literal) return Values{literalValue(expression)};
  if (expression.kind == Kind::Name) return expression.variable->value;
  if (expression.kind == Kind::Length) {
    const int count = expression.operand(0).type->indexCount();
    return count > 0 ? std::optional(Values{static_cast<double>(count)}) : std::nullopt;
  }
  std::vector<Values> operands;
  for (const Expression* operand : expression.operands) {
    std::optional<Values> values = evaluate(*operand);
    if (!values) return std::nullopt;
    operands.push_back(std::move(*values));
  }
  return combined(expression, operands);
}

}  // namespace

std::optional<Values> evaluate(const Expression& expression) {
  const Type& type = *expression.type;
  if (!expression.isConstant || expression.height > kMostHeight || type.isMatrix() ||
      type.components() > kMostComponents) {
    return std::nullopt;
  }
  std::optional<Values> values = storedAs(type, computed(expression));
  if (values && std::ssize(*values) != type.components()) return std::nullopt;  // an array of the driver's length
  return expression.convertedTo != nullptr ? storedAs(*expression.convertedTo, std::move(values)) : values;
}

std::optional<Values> applyOperator(const Expression& expression, const std::vector<Values>& operands) {
  return storedAs(*expression.type, combined(expression, operands));
}

std::optional<double> evaluateScalar(const Expression& expression) {
  if (!expression.type->isScalar()) return std::nullopt;
  const std::optional<Values> values = evaluate(expression);
  return values ? std::optional(values->front()) : std::nullopt;
}

}  // namespace glshot::glsl
