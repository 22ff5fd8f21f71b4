#pragma once

#include <functional>
#include <span>

#include "glsl/source/macros.h"

namespace glshot::glsl {

// The integer expressions of one #if, #elif or #line.
class ConditionReader {
 public:
  using IsDefined = std::function<bool(const Token&)>;

  // In GLSL ES a name that is no macro is a mistake. On the desktop it is 0.
  ConditionReader(Macros& macros, std::span<const Token> tokens, uint32_t line, bool isEs, IsDefined isDefined);

  int64_t read() { return binary(1, true); }
  [[nodiscard]] bool atEnd() const { return token_.isEnd(); }
  void requireEnd() const;
  // Whether a macro expanded to "defined", which has no one meaning.
  [[nodiscard]] bool macroGaveDefined() const { return macroGaveDefined_; }

 private:
  // The right side of && and || may not `count`, and then has no mistakes but those of syntax.
  int64_t binary(int lowestPrecedence, bool counts);
  int64_t unary(bool counts);
  int64_t operand(bool counts);
  int64_t defined();
  [[noreturn]] void failAt(const Token& token) const;

  const LineMap& lines_;
  Expander expander_;
  uint32_t line_;
  bool isEs_;
  IsDefined isDefined_;
  Token token_;
  int depth_ = 0;
  bool macroGaveDefined_ = false;
};

}  // namespace glshot::glsl
