#include "render/draw/evaluate.h"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>

#include "base/text.h"
#include "glsl/formula.h"
#include "render/draw/built_ins.h"
#include "scene/motion.h"

namespace glshot {
namespace {

using Numbers = std::vector<double>;

// One uniform or attribute at one moment.
class Evaluation {
 public:
  Evaluation(const gl::Variable& variable, bool isAttribute, const DrawSite& site, const Moment& moment,
             std::vector<uint32_t>& words)
      : variable_(variable),
        type_(variable.type),
        isAttribute_(isAttribute),
        site_(site),
        moment_(moment),
        words_(words) {}

  void append(const Value& value) {
    std::visit([&](const auto& content) { this->append(content, value); }, value.content);
  }

  [[nodiscard]] Error mismatch(const Value& value, std::string_view problem) const {
    std::string message = fmt::format("{} \"{}\" is declared as {}{}, {}", isAttribute_ ? "attribute" : "uniform",
                                      variable_.name, type_.name(), variable_.isArray ? "[]" : "", problem);
    if (value.where.file) return badInput(value.where, "{}", message);
    const auto kind = isAttribute_ ? &ShaderFacts::inputs : &ShaderFacts::uniforms;
    return errorAtDeclaration(site_.draw, declarationOf(site_.draw, kind, variable_.name), std::move(message));
  }

 private:
  void append(const Animated& animated, const Value& value) {
    Numbers numbers = animated.at(moment_.seconds);
    if (animated.isColor && type_.components() == 3) numbers.resize(3);
    for (const double number : numbers) appendNumber(number, value, animated.isConstant());
  }

  void append(bool truth, const Value& value) {
    if (type_.scalar != gl::Scalar::Bool) throw mismatch(value, "and is given a boolean; write a number");
    words_.push_back(truth ? 1 : 0);
  }

  void append(const HexColor& color, const Value& value) {
    if (type_.scalar != gl::Scalar::Float || type_.columns > 1 || type_.rows < 3) {
      throw mismatch(value, "and is given a colour, which fits a vec3 or a vec4");
    }
    for (int channel = 0; channel < type_.rows; ++channel) appendNumber(color.rgba[channel], value, true);
  }

  void append(const Transform& transform, const Value& value) {
    const Numbers numbers = matrixNumbers(matrixAt(transform, moment_.seconds), type_);
    if (numbers.empty()) throw mismatch(value, "and is given a transform, which fits a mat4");
    for (const double number : numbers) appendNumber(number, value, true);
  }

  void append(const BuiltInValue& builtIn, const Value& value) {
    // An attribute takes the value in its usual shape, and is filled up afterwards.
    const gl::Type usual = usualTypeOf(builtIn.kind);
    const Numbers numbers = builtInNumbers(builtIn, isAttribute_ && type_.columns == 1 ? usual : type_, site_, moment_);
    if (numbers.empty()) throw mismatch(value, "but its built-in value is a " + usual.name());
    for (const double number : numbers) appendNumber(number, value, false);
  }

  void append(const Formula& formula, const Value& value) {
    std::vector<Numbers> inputs;
    inputs.reserve(formula.inputs.size());
    for (const BuiltInValue& input : formula.inputs)
      inputs.push_back(builtInNumbers(input, usualTypeOf(input.kind), site_, moment_));
    const std::optional<Numbers> numbers = evaluateFormula(*formula.source, inputs);
    if (!numbers)
      throw mismatch(
          value, fmt::format("and its expression has no value in frame {}, as when it divides by zero", moment_.frame));
    for (const double number : *numbers) appendNumber(number, value, false);
  }

  void append(const Value::List& items, const Value&) {
    for (const Value& item : items) {
      const size_t before = words_.size();
      append(item);
      const int added = static_cast<int>(words_.size() - before);
      if (added != 1 && added != type_.rows && added != type_.components()) {
        throw mismatch(item, fmt::format("and this item has {}", counted(added, "number")));
      }
    }
  }

  void append(const Value::Members&, const Value& value) {
    throw mismatch(value, "and is given an object, which fits a struct");
  }

  // What is not `written` by the user is rounded to fit, such as an integer between two keys.
  void appendNumber(double number, const Value& value, bool written) {
    if (type_.scalar == gl::Scalar::Float) {
      if (std::abs(number) > FLT_MAX) throw mismatch(value, fmt::format("which cannot hold {}", number));
      return words_.push_back(std::bit_cast<uint32_t>(static_cast<float>(number)));
    }
    const double lowest = type_.scalar == gl::Scalar::Int ? INT32_MIN : 0;
    const double highest = type_.scalar == gl::Scalar::Int    ? INT32_MAX
                           : type_.scalar == gl::Scalar::UInt ? UINT32_MAX
                                                              : 1.0;
    const double whole = std::round(number);
    if (whole < lowest || whole > highest || (written && whole != number))
      throw mismatch(value, fmt::format("which cannot hold {}", number));
    words_.push_back(static_cast<uint32_t>(static_cast<int64_t>(whole)));
  }

  const gl::Variable& variable_;
  const gl::Type& type_;
  bool isAttribute_;
  const DrawSite& site_;
  const Moment& moment_;
  std::vector<uint32_t>& words_;
};

// The number of elements nearest to `given` that covers what the shader uses, and is no more than it declares.
size_t fittingLength(size_t given, const gl::Variable& array, const std::optional<DeclaredName>& declared) {
  const glsl::Type* type = declared ? typeOfPath(*declared, array.name) : nullptr;
  const size_t most = type != nullptr && type->length > 0 ? type->length : SIZE_MAX;
  const int used = declared && declared->name == array.name ? declared->usedLength : INT_MAX;
  return std::min(std::max<size_t>(given, std::clamp(used, 1, array.elements)), most);
}

}  // namespace

bool changesWithTime(const Value& value, const Draw& draw) {
  if (const auto* animated = std::get_if<Animated>(&value.content)) return !animated->isConstant();
  if (const auto* transform = std::get_if<Transform>(&value.content)) return !transform->isConstant();
  if (const auto* items = std::get_if<Value::List>(&value.content))
    return std::ranges::any_of(*items, [&](const Value& item) { return changesWithTime(item, draw); });
  return std::ranges::any_of(builtInsOf(value),
                             [&](const BuiltInValue& part) { return changesWithTime(part.kind, draw); });
}

void evaluateUniform(const Value& value, const gl::Variable& uniform, std::string_view block, const DrawSite& site,
                     const Moment& moment, std::vector<uint32_t>& words) {
  words.clear();
  Evaluation evaluation(uniform, false, site, moment, words);
  evaluation.append(value);
  const size_t each = uniform.type.components();
  size_t elements = uniform.elements;
  // One driver drops the unused end of an array and another keeps it, so its length says little.
  if (uniform.isArray && words.size() != each * elements) {
    elements = fittingLength(words.size() / each, uniform,
                             declarationOf(site.draw, &ShaderFacts::uniforms, uniform.name, block));
  }
  if (words.size() != each * elements) {
    const std::string spread = uniform.isArray ? fmt::format(" for its {}", counted(elements, "element")) : "";
    throw evaluation.mismatch(value, fmt::format("which takes {}{}, and is given {}",
                                                 counted(each * elements, "number"), spread, words.size()));
  }
  words.resize(each * uniform.elements);
}

std::vector<uint32_t> evaluateAttribute(const Value& value, const gl::Variable& attribute, const DrawSite& site,
                                        const Moment& moment) {
  std::vector<uint32_t> given;
  Evaluation evaluation(attribute, true, site, moment, given);
  evaluation.append(value);
  const gl::Type& type = attribute.type;
  if (type.columns > 1 ? given.size() != static_cast<size_t>(type.components()) : given.size() > 4) {
    throw evaluation.mismatch(value, fmt::format("and is given a constant of {}", counted(given.size(), "number")));
  }
  const size_t rows = given.size() / type.columns;
  const uint32_t one = type.scalar == gl::Scalar::Float ? std::bit_cast<uint32_t>(1.0F) : 1;
  std::vector<uint32_t> words;
  for (int column = 0; column < type.columns; ++column) {
    for (size_t row = 0; row < 4; ++row) words.push_back(row < rows ? given[column * rows + row] : row == 3 ? one : 0);
  }
  return words;
}

}  // namespace glshot
