#pragma once

#include "glsl/shader.h"
#include "glsl/syntax/tree.h"

namespace glshot::glsl {

// Functions that need no main, and expressions that call them, parsed together so that each expression has its type.
class Library {
 public:
  // Throws the mistakes of the expressions, each at its place within the expression.
  Library(std::span<const ShaderText* const> texts, std::span<const SourcePiece> expressions,
          const ShaderSettings& settings, InputFiles& inputs);

  [[nodiscard]] const std::shared_ptr<const Tree>& tree() const { return tree_; }
  // In the order in which they were given, each within parentheses.
  [[nodiscard]] const std::vector<const Expression*>& expressions() const { return expressions_; }

  // The library with no main and no inputs or outputs, followed by `code`, as a fragment shader.
  [[nodiscard]] ShaderSource shaderWith(std::span<const Token> code) const;
  // The tokens of a text of glshot's own, to which no macro applies.
  [[nodiscard]] std::vector<Token> tokensOf(std::string text, uint32_t line = kOwnLine) const;

 private:
  struct Written {
    const SourcePiece* piece = nullptr;
    std::vector<Token> tokens;
  };

  [[nodiscard]] ShaderSource analyseWith(std::span<const Token> library, std::span<const Token> code) const;
  void parse(std::span<const Token> library, std::span<const Written> written);
  size_t findExpressions(size_t libraryTokens, std::span<const Span> spans);
  void keepFunctions(uint32_t end);

  SourceFiles files_;
  std::optional<Preprocessed> source_;  // without its tokens
  std::vector<Token> functions_;
  std::shared_ptr<const Tree> tree_;
  std::vector<const Expression*> expressions_;
};

}  // namespace glshot::glsl
