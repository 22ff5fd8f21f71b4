#include "glsl/syntax/declarations.h"

#include <algorithm>
#include <map>

namespace glshot::glsl {
namespace {

const Token* skipDimensions(const Token* token, std::vector<const Token*>& dimensions) {
  while (token->is('[')) {
    dimensions.push_back(token);
    for (int depth = 1; depth > 0; depth += token->is('[') - token->is(']')) {
      token = token->next();
      // Or each bracket that is never closed would be a search of all the text after it.
      if (token->isEnd() || token->is(';')) return &kNoToken;
    }
    token = token->next();
  }
  return token;
}

const Token* skipInitialiser(const Token* token) {
  int depth = 0;
  for (; !token->isEnd(); token = token->next()) {
    if (token->kind != TokenKind::Symbol) continue;
    depth += token->is('(') - token->is(')');
    if (depth < 0 || token->is(';') || token->is('{') || token->is('}') || (depth == 0 && token->is(','))) break;
  }
  return token;
}

Declarator parseDeclarator(const Token* name, const std::vector<const Token*>& typeDimensions) {
  Declarator declarator{name};
  declarator.end = skipDimensions(name->next(), declarator.dimensions);
  declarator.dimensions.insert(declarator.dimensions.end(), typeDimensions.begin(), typeDimensions.end());
  if (declarator.end->is('=')) {
    declarator.equals = declarator.end;
    declarator.end = skipInitialiser(declarator.equals);
  }
  return declarator;
}

// Reads qualifiers, type and the body of a record. Returns the token after them, or null.
const Token* parseHead(const Code& code, Declaration& declaration, std::vector<const Token*>& typeDimensions) {
  const Token* token = declaration.first;
  while (token->isWord()) {
    const Token* after = token->next();
    if (!after->isWord() && !after->isAnyOf("([{")) return declaration.type ? token : nullptr;
    const bool hasArguments = after->is('(') && (token->is("layout") || code.isMacro(token->text));
    const Token* close = hasArguments ? closingBracket(after) : nullptr;
    std::vector<const Token*> dimensions;
    after = skipDimensions(close ? close->next() : after, dimensions);
    if (!after->isWord() && !after->is('{')) return declaration.type ? token : nullptr;

    if (code.mayExpandTo(*token, [](const Token& part) { return part.isAnyOf(";{}"); })) {
      // A macro that holds whole statements. The declaration, if there is one, starts after it.
      if (after->place != token->place) return nullptr;
      declaration = {token = after};
      continue;
    }
    if (declaration.type) declaration.qualifiers.push_back(declaration.type);
    declaration.type = token;
    typeDimensions = std::move(dimensions);
    if (close && !token->is("layout") && close->previous()->isWord()) {  // as in OUT(vec3) normal
      declaration.qualifiers.push_back(token);
      declaration.type = close->previous();
    }
    if (after->is('{')) {
      if (after->next()->place != Place::Record) return nullptr;
      declaration.body = after;
      return closingBracket(after)->next();
    }
    token = after;
  }
  return nullptr;
}

std::optional<Declaration> parseStatement(const Code& code, const Token* first) {
  Declaration declaration{first};
  std::vector<const Token*> typeDimensions;
  const Token* token = parseHead(code, declaration, typeDimensions);
  if (!token || first->is("precision")) return std::nullopt;
  while (token->isWord()) {
    token = declaration.declarators.emplace_back(parseDeclarator(token, typeDimensions)).end;
    if (!token->is(',')) break;
    token = token->next();
  }
  if (!token->is(';')) return std::nullopt;
  declaration.end = token;
  return declaration;
}

bool startsStatement(const Token& token) {
  const Token* before = token.previous();
  return token.isWord() && !token.inParentheses && (before->isEnd() || before->isAnyOf(";{}:"));
}

void addMembers(const Code& code, Declaration& record) {
  for (const Token* token = record.body; token != nullptr && token != record.end; ++token) {
    if (token->place != Place::Record || !startsStatement(*token)) continue;
    if (auto member = parseStatement(code, token)) record.members.push_back(std::move(*member));
  }
}

// Whether a use of a macro hands it no initialiser or size along with a name.
bool passesBareNames(const Token* use) {
  if (!use->isCode() || !use->next()->is('(')) return false;
  return std::none_of(use, closingBracket(use->next()), [](const Token& part) { return part.isAnyOf("=["); });
}

// A macro's declaration could also become a uniform or a struct's member, depending on where the macro is used.
bool macroDeclaresLocals(const Code& code, const Declaration& declaration) {
  const Macro& macro = code.enclosingMacro(declaration.first);
  const bool takesName = std::ranges::any_of(
      declaration.declarators, [&](const Declarator& declarator) { return macro.isParameter(declarator.name->text); });
  if (code.mayMean(*macro.name, "struct") || macro.isParameter(declaration.type->text)) return false;
  return std::ranges::all_of(code.uses(macro.name->text), [&](const Token* use) {
    if (use->place == Place::Directive) return true;
    const bool isStatement = (use->place == Place::Function || use->inMacrosBlock) && !use->inParentheses;
    return (isStatement || declaration.first->inMacrosBlock) && (!takesName || passesBareNames(use));
  });
}

bool isFunctionBody(const Token* open, const Token* close) {
  return open->is('{') && close->is('}') && close->arm == open->arm && close->next()->place == Place::Global;
}

}  // namespace

bool Declaration::declares(std::string_view name) const {
  return std::ranges::any_of(declarators, [&](const Declarator& declarator) { return declarator.name->is(name); });
}

bool Declaration::mayBe(const Code& code, std::string_view qualifier) const {
  return std::ranges::any_of(qualifiers, [&](const Token* token) { return code.mayMean(*token, qualifier); });
}

std::vector<Declaration> globalDeclarations(const Code& code) {
  std::vector<Declaration> found;
  for (const Token& token : code.tokens()) {
    if (token.place != Place::Global || !startsStatement(token)) continue;
    if (auto declaration = parseStatement(code, &token)) addMembers(code, found.emplace_back(std::move(*declaration)));
  }
  return found;
}

std::vector<Declaration> localDeclarations(const Code& code) {
  std::vector<Declaration> found;
  for (const Token& token : code.tokens()) {
    if (!token.isWord() || (token.place != Place::Function && token.place != Place::Macro)) continue;
    const bool startsLoop = token.previous()->is('(') && token.previous()->previous()->is("for");
    if (!startsLoop && !startsStatement(token)) continue;
    std::optional<Declaration> declaration = parseStatement(code, &token);
    if (!declaration || (token.place == Place::Macro && !startsLoop && !macroDeclaresLocals(code, *declaration)))
      continue;
    addMembers(code, found.emplace_back(std::move(*declaration)));
  }
  return found;
}

// As closingBracket, but it remembers every pair that it passes, so that no brace is searched for twice.
static const Token* closingBrace(const Token* open, std::map<const Token*, const Token*>& closers) {
  if (closers.contains(open)) return closers[open];
  std::vector<const Token*> unclosed{open};
  const Token* token = open->next();
  for (; !token->isEnd() && !unclosed.empty(); token = token->next()) {
    if (token->is('{')) unclosed.push_back(token);
    if (!token->is('}')) continue;
    closers[unclosed.back()] = token;
    unclosed.pop_back();
  }
  for (const Token* brace : unclosed) closers[brace] = token;
  return closers[open];
}

std::vector<Function> functionDefinitions(const Code& code) {
  std::map<const Token*, const Token*> closers;
  std::vector<Function> found;
  for (const Token& token : code.tokens()) {
    if (!namesFunction(&token) || code.isMacro(token.text) || token.previous()->is("else")) continue;
    // Parameters hold no ';'. Stopping there keeps many unclosed brackets from taking quadratic time.
    const Token* stop = token.next();
    for (int depth = 0; !stop->isEnd() && !stop->is(';'); stop = stop->next()) {
      depth += stop->is('(') - stop->is(')');
      if (depth == 0) break;
    }
    if (!stop->is(')')) continue;
    const Token* open = stop->next();
    const Token* close = open->is('{') ? closingBrace(open, closers) : open;
    if (isFunctionBody(open, close) && token.previous()->arm == open->arm) found.push_back({&token, open, close});
  }
  return found;
}

std::optional<Declaration> parseParameter(const Code& code, const Token* first) {
  Declaration declaration{first};
  std::vector<const Token*> typeDimensions;
  const Token* name = parseHead(code, declaration, typeDimensions);
  if (!name || !name->isWord() || isParameterQualifier(declaration.type->text)) return std::nullopt;
  declaration.end = declaration.declarators.emplace_back(parseDeclarator(name, typeDimensions)).end;
  if (!declaration.end->isAnyOf(",)")) return std::nullopt;
  return declaration;
}

bool isInConstantDeclaration(const Token* token) {
  for (; !token->isEnd() && !token->isAnyOf(";{}"); token = token->previous()) {
    if (token->is("const") && !token->inParentheses) return true;
  }
  return false;
}

}  // namespace glshot::glsl
