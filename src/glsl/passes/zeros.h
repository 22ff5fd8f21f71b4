#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "glsl/passes/rewrite.h"

namespace glshot::glsl {

enum class TypeKind { Numeric, Struct, LocalStruct, Unknown };

// Writes the code that sets a variable of any type to zero.
class Zeros {
 public:
  // Adds an overload of glshot_zero after each global struct, and a zeroed variable after each struct of `locals`.
  Zeros(Rewrite& rewrite, std::span<const Declaration> locals);

  [[nodiscard]] TypeKind kindOf(const Token* type) const;

  // Statements on one line. `owner` is what precedes the declarator's name.
  [[nodiscard]] std::string statements(const Token* type, const Declarator& declarator,
                                       std::string_view owner = {}) const;

 private:
  struct Scope {
    const Token* first;
    const Token* end;
    TypeKind kind;
  };

  void addGlobal(const Declaration& structure);
  void addLocal(const Declaration& structure);
  [[nodiscard]] bool holdsOnlyValues(const Declaration& structure) const;
  [[nodiscard]] std::string zeroMembers(const Declaration& structure, const std::string& owner) const;
  [[nodiscard]] TypeKind kindOfName(std::string_view name, const Token* place) const;
  [[nodiscard]] std::string nameOf(const Token* type) const;
  [[nodiscard]] std::string fill(const Token* type, const std::string& target,
                                 std::span<const Token* const> dimensions) const;

  Rewrite& rewrite_;
  std::unordered_map<std::string_view, std::vector<Scope>> structs_;  // by name; the later hides the earlier
};

}  // namespace glshot::glsl
