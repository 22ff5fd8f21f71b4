#include "glsl/values.h"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <cmath>

#include "base/text.h"

namespace glshot::glsl {
namespace {

void addParts(const Type& type, const std::string& path, std::vector<ValuePart>& parts) {
  if (type.isScalar()) return parts.push_back({path, type.scalar});
  for (const Variable* member : type.members) addParts(*member->type, fmt::format("{}.{}", path, member->name), parts);
  if (!type.isArray() && !type.isNumeric()) return;
  const Type& element = type.isArray() ? *type.element : *numericType(type.scalar, type.isMatrix() ? type.rows : 1);
  for (int index = 0; index < type.indexCount(); ++index) addParts(element, fmt::format("{}[{}]", path, index), parts);
}

class ValuePrinter {
 public:
  ValuePrinter(std::span<const double> numbers, bool isJson) : numbers_(numbers), isJson_(isJson) {}

  std::string print(const Type& type) {
    if (type.isScalar()) return printNext(type.scalar);
    std::vector<std::string> parts;
    for (const Variable* member : type.members)
      parts.push_back((isJson_ ? fmt::format("\"{}\":", member->name) : "") + print(*member->type));
    for (int index = 0; type.isArray() && index < type.length; ++index) parts.push_back(print(*type.element));
    for (int index = 0; type.isNumeric() && index < type.components(); ++index) parts.push_back(printNext(type.scalar));
    if (!isJson_) return fmt::format("{}({})", type.describe(), join(parts, ", "));
    return type.members.empty() ? "[" + join(parts, ",") + "]" : "{" + join(parts, ",") + "}";
  }

 private:
  std::string printNext(Scalar scalar) {
    assert(next_ < numbers_.size());
    const double number = numbers_[next_++];
    if (scalar == Scalar::Bool) return number != 0 ? "true" : "false";
    if (scalar == Scalar::Int || scalar == Scalar::Uint)
      return fmt::format("{}{}", std::llround(number), scalar == Scalar::Uint && !isJson_ ? "u" : "");
    if (!std::isfinite(number))
      return fmt::format("{0}{1}{0}", isJson_ ? "\"" : "", std::isnan(number) ? "NaN" : number > 0 ? "inf" : "-inf");
    const bool isDouble = scalar == Scalar::Double;
    std::string text = isDouble ? fmt::format("{}", number) : fmt::format("{}", static_cast<float>(number));
    if (text.find_first_of(".e") == std::string::npos) text += ".0";
    return isDouble && !isJson_ ? text + "lf" : text;
  }

  std::span<const double> numbers_;
  bool isJson_;
  size_t next_ = 0;
};

}  // namespace

bool isPlainData(const Type& type) {
  if (type.isArray()) return type.length > 0 && isPlainData(*type.element);
  const auto isPlain = [](const Variable* member) { return isPlainData(*member->type); };
  return type.isNumeric() || (type.kind == Type::Kind::Struct && std::ranges::all_of(type.members, isPlain));
}

std::vector<ValuePart> partsOf(const Type& type) {
  std::vector<ValuePart> parts;
  addParts(type, "", parts);
  return parts;
}

std::string glslText(const Type& type, std::span<const double> numbers) {
  return ValuePrinter(numbers, false).print(type);
}

std::string jsonText(const Type& type, std::span<const double> numbers) {
  return ValuePrinter(numbers, true).print(type);
}

}  // namespace glshot::glsl
