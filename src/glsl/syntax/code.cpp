#include "glsl/syntax/code.h"

#include <algorithm>
#include <cstdlib>
#include <unordered_set>

#include "glsl/syntax/types.h"

namespace glshot::glsl {

struct Code::Nesting {
  int braces = 0;
  int parentheses = 0;
  bool inRecord = false;
  int arm = 0;
  const Token* previous = nullptr;
  Token* functionStart = nullptr;
};

struct Code::Conditional {
  Nesting before;
  Token* laterArm = nullptr;  // the Hash of the latest #else or #elif
  bool isSwitchedOff = false;
  int braceChange = 0;  // the largest of any arm
};

namespace {

bool opensRecord(const Token& brace) {
  const Token* name = brace.previous();
  return name->is("struct") || (name->isWord() && isListed(name->previous()->text, "struct uniform buffer in out"));
}

bool opensParameters(const Token& parenthesis) {
  const Token* name = parenthesis.previous();
  return name->isWord() && name->previous()->isWord() &&
         (name->previous()->is("void") || isNumericType(name->previous()->text));
}

}  // namespace

bool Macro::isParameter(std::string_view word) const {
  return std::any_of(name + 1, body.data(), [&](const Token& parameter) { return parameter.is(word); });
}

Code::Code(std::string_view text) : text_(text), tokens_(tokenize(text)) {
  Nesting nesting;
  std::vector<Conditional> open;
  for (Token* token = tokens_.data(); token != &tokens_.back(); ++token) {
    if (token->kind == TokenKind::Hash) {
      Token* hash = token;
      token = placeDirective(hash);
      followConditional(hash, nesting, open);
    } else {
      placeCode(*token, nesting);
      correctBraces(*token, nesting);
    }
  }
  lastUse_.reserve(tokens_.size() / 8);
  for (Token& token : tokens_) {
    if (!token.isWord()) continue;
    const Token*& last = lastUse_[token.text];
    if (last) token.stepsToSameWord = static_cast<int>(&token - last);
    last = &token;
  }
}

void Code::placeCode(Token& token, Nesting& nesting) const {
  token.arm = nesting.arm;
  token.stepsToPrevious = nesting.previous ? static_cast<int>(&token - nesting.previous) : 0;
  token.place = nesting.inRecord ? Place::Record : nesting.braces > 0 ? Place::Function : Place::Global;
  token.inParentheses = nesting.parentheses > 0;
  nesting.previous = &token;
  if (token.kind == TokenKind::Symbol) {
    nesting.parentheses += token.is('(') - token.is(')');
    nesting.braces += token.is('{') - token.is('}');
    if (token.is('{') || token.is('}')) nesting.inRecord = token.is('{') && opensRecord(token);
  } else if (macrosHideBrackets_ && isMacro(token.text)) {
    const Macro& macro = definitions(token.text).back();
    nesting.braces += macro.openedBraces;
    nesting.parentheses += macro.openedParentheses;
  }
}

// Braces under #if can upset the count. Two things put it right: functions do not nest, and every '}' closes one.
void Code::correctBraces(Token& token, Nesting& nesting) {
  if (token.is('(') && !token.inParentheses && opensParameters(token)) {
    nesting.functionStart = &token;
    nesting.braces = 0;
    (&token - token.stepsToPrevious)->place = Place::Global;
  } else if (nesting.braces < 0) {
    for (Token* inside = nesting.functionStart; inside && inside <= &token; ++inside) {
      if (inside->place == Place::Global) inside->place = Place::Function;
    }
    nesting.braces = 0;
    nesting.functionStart = &token;
  }
}

Token* Code::placeDirective(Token* hash) {
  Token* end = hash;
  for (; !end->isEnd(); ++end) end->place = Place::Directive;
  end->place = Place::Directive;
  hash->stepsToSkip = static_cast<int>(end + 1 - hash);
  if (hash[1].is("define") && hash[2].isWord()) addMacro(hash + 2, end);
  return end;
}

void Code::addMacro(Token* name, Token* end) {
  Token* body = name + 1;
  if (body->is('(') && body->text.data() == name->text.data() + name->text.size()) {
    while (body != end && !body[-1].is(')')) ++body;
  }
  Nesting nesting;
  for (Token* token = body; token != end; ++token) {
    placeCode(*token, nesting);
    token->inMacrosBlock = token->place == Place::Function;
    token->place = Place::Macro;
  }
  macros_[name->text].push_back({name, {body, end}, body != name + 1, nesting.braces, nesting.parentheses});
  macrosHideBrackets_ |= nesting.braces != 0 || nesting.parentheses != 0;
}

// Each arm starts from the nesting at its #if, since two arms often open one function.
void Code::followConditional(Token* hash, Nesting& nesting, std::vector<Conditional>& open) {
  const Token& name = hash[1];
  if (name.text.starts_with("if")) {
    open.push_back({nesting, nullptr, name.is("if") && hash[2].is("0") && hash[3].isEnd()});
    nesting.arm = ++arms_;
    return;
  }
  if (open.empty() || !isListed(name.text, "else elif endif")) return;
  Conditional& conditional = open.back();
  if (conditional.laterArm) conditional.laterArm->stepsToSkip = static_cast<int>(hash - conditional.laterArm);
  const int change = conditional.isSwitchedOff ? 0 : nesting.braces - conditional.before.braces;
  if (std::abs(change) > std::abs(conditional.braceChange)) conditional.braceChange = change;
  if (name.is("endif")) {
    if (conditional.isSwitchedOff) nesting = conditional.before;
    nesting.braces = conditional.before.braces + conditional.braceChange;
    nesting.arm = conditional.before.arm;
    open.pop_back();
  } else {
    conditional.laterArm = hash;
    conditional.isSwitchedOff = false;
    nesting = conditional.before;
    nesting.arm = ++arms_;
  }
}

bool Code::mentionsAnyOf(std::string_view list) const {
  return std::ranges::any_of(split(list, ' '), [&](std::string_view word) { return mentions(word); });
}

std::vector<const Token*> Code::uses(std::string_view word) const {
  const auto last = lastUse_.find(word);
  if (last == lastUse_.end()) return {};
  std::vector<const Token*> found{last->second};
  while (found.back()->stepsToSameWord != 0) found.push_back(found.back() - found.back()->stepsToSameWord);
  std::ranges::reverse(found);
  return found;
}

std::vector<std::string_view> Code::wordsThat(bool (*test)(std::string_view)) const {
  std::vector<std::string_view> words;
  for (const auto& [word, last] : lastUse_) {
    if (test(word)) words.push_back(word);
  }
  std::ranges::sort(words);
  return words;
}

bool Code::declaresFunction(std::string_view name) const { return std::ranges::any_of(uses(name), namesFunction); }

bool Code::alwaysDeclaresFunction(std::string_view name) const {
  return std::ranges::any_of(uses(name), [](const Token* use) { return use->arm == 0 && namesFunction(use); });
}

std::span<const Macro> Code::definitions(std::string_view name) const {
  const auto found = macros_.find(name);
  return found == macros_.end() ? std::span<const Macro>() : found->second;
}

const Macro& Code::enclosingMacro(const Token* token) const {
  while (token->kind != TokenKind::Hash) --token;
  const Token* name = token + 2;
  return *std::ranges::lower_bound(macros_.at(name->text), name, {}, &Macro::name);
}

bool Code::mayExpandTo(const Token& token, const std::function<bool(const Token&)>& test) const {
  if (test(token)) return true;
  if (!token.isWord() || !isMacro(token.text)) return false;
  std::vector<std::string_view> pending{token.text};
  std::unordered_set<std::string_view> seen{token.text};
  while (!pending.empty()) {
    const std::span<const Macro> macros = definitions(pending.back());
    pending.pop_back();
    for (const Macro& macro : macros) {
      for (const Token& part : macro.body) {
        if (test(part)) return true;
        if (isMacro(part.text) && seen.insert(part.text).second) pending.push_back(part.text);
      }
    }
  }
  return false;
}

bool Code::mayMean(const Token& token, std::string_view word) const {
  return mayExpandTo(token, [word](const Token& part) { return part.is(word); });
}

bool namesFunction(const Token* word) {
  return word->place == Place::Global && word->isWord() && !word->inParentheses && word->next()->is('(') &&
         (word->previous()->isWord() || word->previous()->is(']'));
}

const Token* closingBracket(const Token* open) {
  const char opener = open->text[0];
  const char closer = opener == '(' ? ')' : opener == '[' ? ']' : '}';
  const Token* token = open;
  for (int depth = 0; !token->isEnd(); token = token->next()) {
    depth += token->is(opener) - token->is(closer);
    if (depth == 0) break;
  }
  return token;
}

const Token* endOfDirective(const Token* token) {
  while (!token->isEnd()) ++token;
  return token;
}

}  // namespace glshot::glsl
