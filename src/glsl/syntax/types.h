#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Types and variables: all of a shader's tree that code outside glsl/ may look at.
namespace glshot::glsl {

// Tokens of a preprocessed shader, from `first` up to but not including `end`.
struct Span {
  uint32_t first = 0;
  uint32_t end = 0;

  static Span of(uint32_t token) { return {token, token + 1}; }
  [[nodiscard]] bool isEmpty() const { return first == end; }
  [[nodiscard]] uint32_t last() const { return end - 1; }
  bool operator==(const Span&) const = default;
};

constexpr uint32_t kNoToken = UINT32_MAX;

// What a name can stand for.
struct Symbol {
  enum class Role : uint8_t { Variable, Function, Type };

  Role role = Role::Variable;
  std::string_view name;      // empty for a parameter or a struct that has none
  uint32_t token = kNoToken;  // where it is first declared; none for what is built in
  int depth = 0;              // of its scope; 0 is global, and a member has 0
  bool hidesType = false;     // it takes the name of a struct of an outer scope

  [[nodiscard]] bool isBuiltIn() const { return token == kNoToken || name.starts_with("gl_"); }
};

// Desktop GLSL converts each number implicitly to those after it.
enum class Scalar : uint8_t { Bool, Int, Uint, Float, Double };

struct Declaration;
struct Expression;
struct Variable;

struct Type : Symbol {
  enum class Kind : uint8_t {
    Unknown,  // of an expression that could not be analysed
    Void,
    Numeric,  // a scalar, vector or matrix
    Opaque,   // a sampler, image, atomic counter or subroutine
    Struct,
    Block,
    Array,
  };
  static constexpr int kUnsized = 0;
  static constexpr int kDriversLength = -1;  // a constant that only the driver knows, such as gl_MaxDrawBuffers

  Kind kind = Kind::Unknown;
  Scalar scalar = Scalar::Float;  // also of what a sampler or an image holds
  int columns = 1;
  int rows = 1;  // a vector is one column

  const Type* element = nullptr;
  int length = kUnsized;
  Span size;  // the expression that gave the length, if any

  std::vector<Variable*> members;

  [[nodiscard]] bool isKnown() const { return kind != Kind::Unknown; }
  [[nodiscard]] bool isNumeric() const { return kind == Kind::Numeric; }
  [[nodiscard]] bool isArray() const { return kind == Kind::Array; }
  [[nodiscard]] bool isScalar() const { return isNumeric() && rows == 1; }
  [[nodiscard]] bool isMatrix() const { return columns > 1; }
  [[nodiscard]] bool isReal() const { return isNumeric() && scalar >= Scalar::Float; }
  [[nodiscard]] bool isInteger() const { return isNumeric() && (scalar == Scalar::Int || scalar == Scalar::Uint); }

  // What is left without any array's brackets.
  [[nodiscard]] const Type& base() const { return isArray() ? element->base() : *this; }
  [[nodiscard]] Variable* member(std::string_view memberName) const;
  // How many things an index chooses from: elements, columns or components.
  [[nodiscard]] int indexCount() const { return isArray() ? length : isMatrix() ? columns : rows; }
  // The numbers in one value, or more than any limit. An array of no known length counts as one element.
  [[nodiscard]] int64_t components() const;
  // As GLSL writes it: "vec3", "Light[2]".
  [[nodiscard]] std::string describe() const;

  // Of a struct or a block. Kept, since nested structs can hold exponentially many.
  int64_t memberComponents = 0;
  int nesting = 0;  // of structs and arrays
};

enum class Storage : uint8_t {
  Plain,  // a local, a global or a struct's member
  In,     // of a stage, as attribute and varying may be too, or of a function
  Out,
  InOut,
  Uniform,
  Buffer,
  Shared,
  BuiltIn,
};

// As the shader declares it, whatever it is then computed in. A literal or a bool has none.
enum class Precision : uint8_t { None, Low, Medium, High };

// The numbers of a constant, in the order of their components, members and elements.
using Values = std::vector<double>;

struct Variable : Symbol {
  const Type* type = nullptr;
  Storage storage = Storage::Plain;
  Precision precision = Precision::None;
  bool isParameter = false;
  bool isConstant = false;  // it may stand in a constant expression
  bool isReplaced = false;  // glshot declared it, and the shader then declares that name itself
  int writes = 0;           // the places that assign to it or to a part of it, its initialiser aside

  const Declaration* declaration = nullptr;  // null for what is built in
  Span declarator;                           // its name and brackets
  const Expression* initialiser = nullptr;
  const Type* block = nullptr;  // of a member of an interface block
  std::optional<Values> value;  // of a constant, where glshot can work it out
};

// Each of these exists once, so pointers to them can be compared.
const Type* unknownType();
const Type* numericType(Scalar scalar, int rows = 1, int columns = 1);
// Null where no version of the language has such a type.
const Type* builtInType(std::string_view name);

// 0 to 3 for a letter of a swizzle, and more for any other.
int componentNamed(char letter);

// A length that only the driver knows matches any.
bool isSameType(const Type& first, const Type& second);

}  // namespace glshot::glsl
