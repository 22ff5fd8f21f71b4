#include "glsl/source/macros.h"

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "base/text.h"
#include "glsl/source/lexer.h"

namespace glshot::glsl {

void Macros::define(const Word* name, Macro macro) {
  if (name->index >= byName_.size()) byName_.resize(words.size());
  byName_[name->index] = &all_.emplace_back(std::move(macro));
}

void Macros::undefine(const Word* name) {
  if (find(name) != nullptr) byName_[name->index] = nullptr;
}

void Macros::spend(std::span<const Token> tokens, uint32_t line) {
  ++spentBytes_;
  for (const Token& token : tokens) spentBytes_ += token.text().size() + 1;
  if (spentBytes_ <= limits::kMacroBytes) return;
  lines.fail(line, fmt::format("the shader's macros expand to more than the limit of {} MiB",
                               limits::kMacroBytes / limits::kMebibyte));
}

Expander::Expander(Macros& macros, std::vector<Token> tokens, int depth) : macros_(macros), depth_(depth) {
  expansions_.push_back({std::move(tokens)});
}

Token Expander::nextUnexpanded() {
  if (putBack_) return *std::exchange(putBack_, std::nullopt);
  for (; !expansions_.empty(); expansions_.pop_back()) {
    Expansion& innermost = expansions_.back();
    if (innermost.position < innermost.tokens.size()) {
      Token token = innermost.tokens[innermost.position++];
      const Macro* macro = macros_.find(token.word);
      token.isFinal |= macro != nullptr && macro->isExpanding;
      return token;
    }
    if (innermost.macro != nullptr) innermost.macro->isExpanding = false;
  }
  return source_ ? source_() : macros_.words.end();
}

Token Expander::next() {
  while (true) {
    const Token token = nextUnexpanded();
    Macro* macro = macros_.find(token.word);
    if (macro == nullptr || token.isFinal || !expand(token, *macro)) return token;
  }
}

// False for a macro that takes arguments and is given none, which is an ordinary name.
bool Expander::expand(const Token& name, Macro& macro) {
  Arguments arguments;
  if (macro.takesArguments) {
    if (const Token open = nextUnexpanded(); !open.is("(")) {
      putBack_ = open;
      return false;
    }
    arguments = readArguments(name, macro);
  }
  expansions_.push_back({substitute(name, macro, arguments), &macro});
  macro.isExpanding = true;
  return true;
}

Expander::Arguments Expander::readArguments(const Token& name, const Macro& macro) {
  Arguments arguments(1);
  int depth = 0;
  for (Token token = nextUnexpanded(); depth > 0 || !token.is(")"); token = nextUnexpanded()) {
    if (token.isEnd()) {
      macros_.lines.fail(name.line, fmt::format("the call of the macro \"{}\" is never closed by \")\"", name.text()));
    }
    depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
    macros_.spend({&token, 1}, name.line);
    if (depth == 0 && token.is(",")) {
      arguments.emplace_back();
    } else {
      arguments.back().push_back(token);
    }
  }
  if (macro.parameters.empty() && arguments.size() == 1 && arguments[0].empty()) arguments.clear();
  if (arguments.size() == macro.parameters.size()) return arguments;
  macros_.lines.fail(name.line, fmt::format("the macro \"{}\" takes {}, and is given {}", name.text(),
                                            counted(macro.parameters.size(), "argument"), arguments.size()));
}

std::vector<Token> Expander::substitute(const Token& name, const Macro& macro, const Arguments& arguments) {
  const auto placed = [&](const Word* word, TokenKind kind) {
    return Token{
        .word = word, .line = name.line, .kind = kind, .isConditional = name.isConditional, .isFromMacro = true};
  };
  if (macro.compute) {
    Words& words = macros_.words;
    return {placed(words.of(words.keep(std::to_string(macro.compute(name)))), TokenKind::Number)};
  }
  macros_.spend(macro.body, name.line);
  std::vector<Token> result;
  result.reserve(macro.body.size());
  std::vector<std::optional<std::vector<Token>>> expanded(arguments.size());
  const auto isPaste = [&](size_t index) { return index < macro.body.size() && macro.body[index].is("##"); };
  size_t startOfPasted = 0;  // an empty argument leaves nothing to paste to
  for (size_t index = 0; index < macro.body.size(); ++index) {
    if (isPaste(index)) continue;
    const Token own = placed(macro.body[index].word, macro.body[index].kind);
    std::span<const Token> part(&own, 1);
    const size_t parameter = std::ranges::find(macro.parameters, own.word) - macro.parameters.begin();
    if (parameter < arguments.size()) {
      const bool isPasted = isPaste(index - 1) || isPaste(index + 1);
      std::optional<std::vector<Token>>& once = expanded[parameter];
      if (!isPasted && !once) once = expandArgument(name, arguments[parameter]);
      part = isPasted ? arguments[parameter] : once.value();
      macros_.spend(part, name.line);
    }
    if (!isPaste(index - 1)) startOfPasted = result.size();
    if (result.size() > startOfPasted && !part.empty()) {
      result.back() = paste(result.back(), part.front());
      part = part.subspan(1);
    }
    result.insert(result.end(), part.begin(), part.end());
  }
  return result;
}

std::vector<Token> Expander::expandArgument(const Token& name, const std::vector<Token>& argument) {
  if (depth_ == limits::kShaderNesting) {
    macros_.lines.fail(name.line, fmt::format("macro calls nest deeper than the limit of {}", limits::kShaderNesting));
  }
  Expander inner(macros_, argument, depth_ + 1);
  std::vector<Token> result;
  for (Token token = inner.next(); !token.isEnd(); token = inner.next()) result.push_back(token);
  return result;
}

Token Expander::paste(const Token& left, const Token& right) {
  macros_.spend({&left, 1}, left.line);
  const SourcePiece joined{fmt::format("{}{}", left.text(), right.text())};
  const std::vector<Token> tokens = lex({&joined, 1}, macros_.words).code;
  if (tokens.size() != 1) macros_.lines.fail(left.line, fmt::format("## makes \"{}\", which is no token", joined.text));
  return {.word = tokens[0].word, .line = left.line, .kind = tokens[0].kind, .isConditional = left.isConditional};
}

}  // namespace glshot::glsl
