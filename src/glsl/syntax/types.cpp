#include "glsl/syntax/types.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <deque>
#include <unordered_map>

#include "glsl/source/token.h"

namespace glshot::glsl {
namespace {

class BuiltInTypes {
 public:
  BuiltInTypes() {
    add("void", Type::Kind::Void);
    addNumeric(Scalar::Bool, "bool", "b");
    addNumeric(Scalar::Int, "int", "i");
    addNumeric(Scalar::Uint, "uint", "u");
    addNumeric(Scalar::Float, "float", "");
    addNumeric(Scalar::Double, "double", "d");
    for (const std::string_view shape :
         split("1D 2D 3D Cube 2DRect 1DArray 2DArray CubeArray Buffer 2DMS 2DMSArray", ' ')) {
      for (const std::string_view family : {"sampler", "image"}) {
        add(fmt::format("{}{}", family, shape), Type::Kind::Opaque);
        add(fmt::format("i{}{}", family, shape), Type::Kind::Opaque).scalar = Scalar::Int;
        add(fmt::format("u{}{}", family, shape), Type::Kind::Opaque).scalar = Scalar::Uint;
      }
      add(fmt::format("sampler{}Shadow", shape), Type::Kind::Opaque);
    }
    add("samplerExternalOES", Type::Kind::Opaque);
    add("atomic_uint", Type::Kind::Opaque).scalar = Scalar::Uint;
  }

  static const BuiltInTypes& all() {
    static const BuiltInTypes kAll;
    return kAll;
  }

  std::unordered_map<std::string_view, const Type*> byName;
  std::array<std::array<std::array<const Type*, 5>, 5>, 5> numeric{};  // by scalar, rows and columns

 private:
  std::string_view keep(std::string name) { return names_.emplace_back(std::move(name)); }

  Type& add(std::string name, Type::Kind kind) {
    Type& type = types_.emplace_back(Type{{Symbol::Role::Type, keep(std::move(name))}, kind});
    byName[type.name] = &type;
    return type;
  }

  void addNumeric(Scalar scalar, std::string_view scalarName, std::string_view prefix) {
    for (int rows = 1; rows <= 4; ++rows) {
      for (int columns = 1; columns <= (scalar >= Scalar::Float && rows > 1 ? 4 : 1); ++columns) {
        const std::string matrix = fmt::format("{}mat{}x{}", prefix, columns, rows);
        // ES 1.00 has only the short name of a square matrix.
        Type& type = add(rows == 1         ? std::string(scalarName)
                         : columns == 1    ? fmt::format("{}vec{}", prefix, rows)
                         : columns == rows ? fmt::format("{}mat{}", prefix, rows)
                                           : matrix,
                         Type::Kind::Numeric);
        std::tie(type.scalar, type.rows, type.columns) = std::tie(scalar, rows, columns);
        numeric[static_cast<size_t>(scalar)][rows][columns] = &type;
        if (columns > 1) byName[keep(matrix)] = &type;
      }
    }
  }

  std::deque<std::string> names_;
  std::deque<Type> types_;
};

}  // namespace

Variable* Type::member(std::string_view memberName) const {
  const auto found = std::ranges::find(members, memberName, &Variable::name);
  return found == members.end() ? nullptr : *found;
}

int64_t Type::components() const {
  if (!isArray()) return members.empty() ? rows * columns : memberComponents;
  return std::min<int64_t>(element->components() * std::max(length, 1), INT32_MAX);
}

std::string Type::describe() const {
  std::string text(isKnown() ? base().name : "an unknown type");
  for (const Type* array = this; array->isArray(); array = array->element) {
    text += array->length > 0 ? fmt::format("[{}]", array->length) : "[]";
  }
  return text;
}

const Type* unknownType() {
  static const Type kUnknown{{Symbol::Role::Type}};
  return &kUnknown;
}

const Type* numericType(Scalar scalar, int rows, int columns) {
  const Type* type = BuiltInTypes::all().numeric.at(static_cast<size_t>(scalar)).at(rows).at(columns);
  assert(type != nullptr);
  return type;
}

const Type* builtInType(std::string_view name) {
  const auto& byName = BuiltInTypes::all().byName;
  const auto found = byName.find(name);
  return found == byName.end() ? nullptr : found->second;
}

int componentNamed(char letter) {
  const size_t found = std::string_view("xyzwrgbastpq").find(letter);
  return found == std::string_view::npos ? 4 : static_cast<int>(found % 4);
}

bool isSameType(const Type& first, const Type& second) {
  if (!first.isArray() || !second.isArray()) return &first == &second;
  const bool mayMatch = first.length == second.length || std::min(first.length, second.length) == Type::kDriversLength;
  return mayMatch && isSameType(*first.element, *second.element);
}

}  // namespace glshot::glsl
