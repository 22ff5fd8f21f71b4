#pragma once

#include <optional>
#include <vector>

#include "glsl/syntax/code.h"
#include "glsl/syntax/types.h"

// Declarations of variables, structs and blocks, recognised by their shape alone. What has no such shape is passed
// over, and the driver judges it.
namespace glshot::glsl {

struct Declarator {
  const Token* name = nullptr;
  std::vector<const Token*> dimensions;  // each '[', those of the type among them, outermost first
  const Token* equals = nullptr;
  const Token* end = nullptr;  // the ',', ';' or ')' after it
};

struct Declaration {
  const Token* first = nullptr;
  std::vector<const Token*> qualifiers;
  const Token* type = nullptr;  // or the name of a struct or block
  const Token* body = nullptr;  // the '{' of a struct or block
  std::vector<Declaration> members;
  std::vector<Declarator> declarators;
  const Token* end = nullptr;

  [[nodiscard]] bool declares(std::string_view name) const;
  [[nodiscard]] bool mayBe(const Code& code, std::string_view qualifier) const;
};

struct Function {
  const Token* name = nullptr;
  const Token* open = nullptr;  // the braces of its body
  const Token* close = nullptr;
};

std::vector<Declaration> globalDeclarations(const Code& code);

// Those in functions, and those in macros that are sure to end up in one.
std::vector<Declaration> localDeclarations(const Code& code);

// Those whose extent no #if or macro puts in doubt.
std::vector<Function> functionDefinitions(const Code& code);

// Nothing if it has no name.
std::optional<Declaration> parseParameter(const Code& code, const Token* first);

// Whether the statement around `token` is a `const` one, which may not call the user's functions.
bool isInConstantDeclaration(const Token* token);

}  // namespace glshot::glsl
