#include "glsl/formula.h"

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>

#include "base/text.h"
#include "glsl/syntax/constants.h"

namespace glshot {
namespace {

using glsl::Expression;
using glsl::Values;
using Operands = std::vector<Values>;

// Applied to each component. A function of fewer than three arguments gets NaN for the rest.
const std::map<std::string_view, double (*)(double, double, double)>& componentFunctions() {
#define GLSHOT_FUNCTION(name, result)                                 \
  {                                                                   \
#name, []([[maybe_unused]] double x, [[maybe_unused]] double y,   \
              [[maybe_unused]] double z) -> double { return result; } \
  }
  static const std::map<std::string_view, double (*)(double, double, double)> functions{
      GLSHOT_FUNCTION(radians, glm::radians(x)),
      GLSHOT_FUNCTION(degrees, glm::degrees(x)),
      GLSHOT_FUNCTION(sin, std::sin(x)),
      GLSHOT_FUNCTION(cos, std::cos(x)),
      GLSHOT_FUNCTION(tan, std::tan(x)),
      GLSHOT_FUNCTION(asin, std::asin(x)),
      GLSHOT_FUNCTION(acos, std::acos(x)),
      GLSHOT_FUNCTION(atan, std::isnan(y) ? std::atan(x) : std::atan2(x, y)),
      GLSHOT_FUNCTION(sinh, std::sinh(x)),
      GLSHOT_FUNCTION(cosh, std::cosh(x)),
      GLSHOT_FUNCTION(tanh, std::tanh(x)),
      GLSHOT_FUNCTION(asinh, std::asinh(x)),
      GLSHOT_FUNCTION(acosh, std::acosh(x)),
      GLSHOT_FUNCTION(atanh, std::atanh(x)),
      GLSHOT_FUNCTION(pow, std::pow(x, y)),
      GLSHOT_FUNCTION(exp, std::exp(x)),
      GLSHOT_FUNCTION(log, std::log(x)),
      GLSHOT_FUNCTION(exp2, std::exp2(x)),
      GLSHOT_FUNCTION(log2, std::log2(x)),
      GLSHOT_FUNCTION(sqrt, std::sqrt(x)),
      GLSHOT_FUNCTION(inversesqrt, 1 / std::sqrt(x)),
      GLSHOT_FUNCTION(abs, std::abs(x)),
      GLSHOT_FUNCTION(sign, glm::sign(x)),
      GLSHOT_FUNCTION(floor, std::floor(x)),
      GLSHOT_FUNCTION(ceil, std::ceil(x)),
      GLSHOT_FUNCTION(trunc, std::trunc(x)),
      GLSHOT_FUNCTION(round, std::round(x)),
      GLSHOT_FUNCTION(roundEven, std::nearbyint(x)),
      GLSHOT_FUNCTION(fract, glm::fract(x)),
      GLSHOT_FUNCTION(mod, glm::mod(x, y)),
      GLSHOT_FUNCTION(min, std::min(x, y)),
      GLSHOT_FUNCTION(max, std::max(x, y)),
      GLSHOT_FUNCTION(clamp, glm::clamp(x, y, z)),
      GLSHOT_FUNCTION(mix, glm::mix(x, y, z)),
      GLSHOT_FUNCTION(step, glm::step(x, y)),
      GLSHOT_FUNCTION(smoothstep, glm::smoothstep(x, y, z)),
      GLSHOT_FUNCTION(matrixCompMult, (x * y)),
      GLSHOT_FUNCTION(lessThan, x < y),
      GLSHOT_FUNCTION(lessThanEqual, x <= y),
      GLSHOT_FUNCTION(greaterThan, x > y),
      GLSHOT_FUNCTION(greaterThanEqual, x >= y),
      GLSHOT_FUNCTION(equal, x == y),
      GLSHOT_FUNCTION(notEqual, x != y),
      GLSHOT_FUNCTION(not, x == 0),
  };
#undef GLSHOT_FUNCTION
  return functions;
}

// Vectors are filled up with zeros and matrices with the identity, which changes none of these results.
struct Padded {
  glm::dvec4 vector{0};
  glm::dmat4 matrix{1};
};

Padded padded(const Values& values, const glsl::Type& type) {
  Padded result;
  for (int at = 0; at < type.components(); ++at)
    (type.isMatrix() ? result.matrix[at / type.rows] : result.vector)[at % type.rows] = values.at(at);
  return result;
}

Values cropped(const glm::dmat4& matrix, const glsl::Type& type) {
  Values values(type.components());
  for (int at = 0; at < type.components(); ++at) values[at] = matrix[at / type.rows][at % type.rows];
  return values;
}

// A scalar or a vector is its first column.
glm::dmat4 asColumn(const glm::dvec4& vector) { return {vector, {}, {}, {}}; }
glm::dmat4 asColumn(double scalar) { return glm::dmat4(scalar); }
glm::dmat4 asColumn(const glm::dmat4& matrix) { return matrix; }

using Arguments = std::array<Padded, 3>;

const std::map<std::string_view, glm::dmat4 (*)(const Arguments&)>& wholeFunctions() {
#define GLSHOT_FUNCTION(name, result)                \
  {                                                  \
#name, [](const Arguments& arguments) {            \
      [[maybe_unused]] const auto& [a, b, c] = arguments; \
      return asColumn(result);                         \
    } \
  }
  static const std::map<std::string_view, glm::dmat4 (*)(const Arguments&)> functions{
      GLSHOT_FUNCTION(length, glm::length(a.vector)),
      GLSHOT_FUNCTION(distance, glm::distance(a.vector, b.vector)),
      GLSHOT_FUNCTION(dot, glm::dot(a.vector, b.vector)),
      GLSHOT_FUNCTION(cross, glm::dvec4(glm::cross(glm::dvec3(a.vector), glm::dvec3(b.vector)), 0)),
      GLSHOT_FUNCTION(normalize, glm::normalize(a.vector)),
      GLSHOT_FUNCTION(faceforward, glm::faceforward(a.vector, b.vector, c.vector)),
      GLSHOT_FUNCTION(reflect, glm::reflect(a.vector, b.vector)),
      GLSHOT_FUNCTION(refract, glm::refract(a.vector, b.vector, c.vector.x)),
      GLSHOT_FUNCTION(outerProduct, glm::outerProduct(a.vector, b.vector)),
      GLSHOT_FUNCTION(transpose, glm::transpose(a.matrix)),
      GLSHOT_FUNCTION(inverse, glm::inverse(a.matrix)),
      GLSHOT_FUNCTION(determinant, glm::determinant(a.matrix)),
  };
#undef GLSHOT_FUNCTION
  return functions;
}

bool isKnownFunction(std::string_view name) {
  return componentFunctions().contains(name) || wholeFunctions().contains(name) || glsl::isListed(name, "any all");
}

Values called(const Expression& call, const Operands& operands) {
  if (glsl::isListed(call.text, "any all"))
    return {call.text == "any" ? std::ranges::max(operands[0]) : std::ranges::min(operands[0])};
  if (const auto whole = wholeFunctions().find(call.text); whole != wholeFunctions().end()) {
    Arguments arguments;
    for (size_t at = 0; at < operands.size(); ++at) arguments.at(at) = padded(operands[at], *call.operand(at).type);
    return cropped(whole->second(arguments), *call.type);
  }
  Values result(call.type->components());
  for (size_t index = 0; index < result.size(); ++index) {
    const auto part = [&](size_t at) { return at < operands.size() ? operands[at][index % operands[at].size()] : NAN; };
    result[index] = componentFunctions().at(call.text)(part(0), part(1), part(2));
  }
  return result;
}

// A vector on the left is a row.
Values matrixProduct(const Expression& product, const Operands& operands) {
  const size_t inner = product.operand(1).type->rows;
  const size_t rows = operands[0].size() / inner;
  Values result(product.type->components());
  for (size_t at = 0; at < result.size(); ++at) {
    for (size_t step = 0; step < inner; ++step)
      result[at] += operands[0][step * rows + at % rows] * operands[1][at / rows * inner + step];
  }
  return result;
}

std::optional<Values> applied(const Expression& expression, const Operands& operands) {
  if (expression.kind == Expression::Kind::Call) return called(expression, operands);
  const glsl::Type& first = *expression.operand(0).type;
  if (expression.kind == Expression::Kind::Construct && expression.type->isMatrix() && operands.size() == 1) {
    if (first.isScalar()) return cropped(glm::dmat4(operands[0][0]), *expression.type);
    if (first.isMatrix()) return cropped(padded(operands[0], first).matrix, *expression.type);
  }
  if (expression.kind == Expression::Kind::Binary && expression.text == "*") {
    const glsl::Type& second = *expression.operand(1).type;
    if ((first.isMatrix() || second.isMatrix()) && !first.isScalar() && !second.isScalar())
      return matrixProduct(expression, operands);
  }
  return glsl::applyOperator(expression, operands);
}

std::optional<Values> valueOf(const Expression& expression, const ShaderFacts& facts,
                              std::span<const Values> uniforms) {
  if (expression.kind == Expression::Kind::Name)
    return uniforms[findDeclared(facts.uniforms, expression.text) - facts.uniforms.data()];
  if (expression.operands.empty()) return glsl::evaluate(expression);
  Operands operands;
  for (const Expression* operand : expression.operands) {
    std::optional<Values> values = valueOf(*operand, facts, uniforms);
    if (!values) return std::nullopt;
    // The arm that is not taken may have no value.
    if (expression.kind == Expression::Kind::Choice)
      return valueOf(expression.operand(values->front() != 0 ? 1 : 2), facts, uniforms);
    operands.push_back(std::move(*values));
  }
  std::optional<Values> result = applied(expression, operands);
  const auto isFinite = [](double number) { return std::isfinite(number); };
  return result && std::ranges::all_of(*result, isFinite) ? result : std::nullopt;
}

// The declarations of the uniforms that `code` names.
std::string declarationsFor(std::span<const glsl::Token> code, const Location& where, const UniformTypes& typeOf,
                            std::span<const std::string> known) {
  std::set<std::string> lines;
  for (size_t at = 0; at < code.size(); ++at) {
    const std::string_view name = code[at].text();
    if (glsl::isListed(name, "; { }")) throw badInput(where, "an expression has no \"{}\"", name);
    const bool isMember = at > 0 && code[at - 1].is(".");
    if (!code[at].isName() || isMember || glsl::isListed(name, "true false") || glsl::builtInType(name) != nullptr)
      continue;
    if (at + 1 < code.size() && code[at + 1].is("(")) {
      if (!isKnownFunction(name)) throw badInput(where, "an expression here cannot call \"{}\"", name);
    } else if (const std::string_view type = typeOf(name); !type.empty()) {
      lines.insert(fmt::format("uniform {} {};\n", type, name));
    } else {
      throw badInput(where, "a string here is an expression over built-in uniforms, and \"{}\" is none{}", name,
                     suggestion(name, known));
    }
  }
  return fmt::format("{}", fmt::join(lines, ""));
}

// Such text would pair with the parentheses that it is put in.
bool closesTooEarly(std::span<const glsl::Token> code) {
  int depth = 0;
  return std::ranges::any_of(code, [&](const glsl::Token& token) {
    return (depth += token.is("(") ? 1 : token.is(")") ? -1 : 0) < 0;
  });
}

// As in "1/512", which nobody writes for the sake of its 0.
bool dropsRemainder(const Expression& part) {
  if (part.kind != Expression::Kind::Binary || part.text != "/" || part.type->scalar != glsl::Scalar::Int) return false;
  const std::optional<double> dividend = glsl::evaluateScalar(part.operand(0));
  const std::optional<double> divisor = glsl::evaluateScalar(part.operand(1));
  return dividend && divisor && *divisor != 0 && std::fmod(*dividend, *divisor) != 0;
}

const Expression& expressionOf(const ShaderSource& formula) {
  return *formula.tree->main->body->children[0]->expression;
}

}  // namespace

SharedShader readFormula(const std::string& text, const Location& where, const UniformTypes& typeOf,
                         std::span<const std::string> known) {
  glsl::Words words;
  const SourcePiece piece{text, where};
  const glsl::SourceFile file = glsl::lex({&piece, 1}, words);
  if (file.mistake || file.code.empty() || !file.directives.empty() || closesTooEarly(file.code))
    throw badInput(where, "\"{}\" is no GLSL expression", text);
  SharedShader formula = readStockShader(
      "expression", Stage::Vertex, {330, false},
      fmt::format("{}void main() {{ (\n{}\n); }}", declarationsFor(file.code, where, typeOf, known), text));
  if (const std::optional<Diagnostic>& failure = formula->facts.failure)
    throw badInput(where, "\"{}\" is no GLSL expression: {}", text, failure->message);
  for (const Expression& part : formula->tree->expressions) {
    if (part.access != glsl::Access::Read || part.kind == Expression::Kind::Sequence)
      throw badInput(where, "an expression here cannot use \"{}\"", part.text);
    if (dropsRemainder(part))
      throw badInput(where, R"("{}" divides whole numbers and would drop the remainder; write 1.0 for 1)", text);
  }
  return formula;
}

const glsl::Type& typeOfFormula(const ShaderSource& formula) { return *expressionOf(formula).type; }

std::optional<Values> evaluateFormula(const ShaderSource& formula, std::span<const Values> uniforms) {
  return valueOf(expressionOf(formula), formula.facts, uniforms);
}

}  // namespace glshot
