#include "glsl/syntax/parser.h"

#include <algorithm>
#include <unordered_set>

#include "base/limits.h"
#include "glsl/source/operators.h"
#include "glsl/syntax/built_ins.h"

namespace glshot::glsl {

Parser::Parser(Tree& tree)
    : tree_(tree), typer_(tree), last_(tree.source.tokens.size() - 1), meanings_(tree.source.words->size()) {}

void Parser::run() try {
  while (!peek().isEnd()) {
    if (accept(";")) continue;
    if (const Declaration* global = readDeclaration(Declaration::Place::Global)) tree_.globals.push_back(global);
  }
  markReachedFunctions();
  tree_.isParsed = true;
} catch (const SyntaxFailure&) {
  tree_.main = nullptr;
}

Parser::Scope::Scope(Parser& parser)
    : parser_(parser), hidden_(parser.hidden_.size()), defaultPrecisions_(parser.defaultPrecisions_.size()) {
  ++parser_.depth_;
}

Parser::Scope::~Scope() {
  --parser_.depth_;
  parser_.defaultPrecisions_.resize(defaultPrecisions_);
  for (auto& hidden = parser_.hidden_; hidden.size() > hidden_; hidden.pop_back()) {
    hidden.back().first->symbol = hidden.back().second;
  }
}

Parser::Nesting::Nesting(Parser& parser) : parser_(parser) { parser_.requireShallow(++parser_.nesting_); }

void Parser::requireShallow(int nesting) const {
  if (nesting <= limits::kShaderNesting) return;
  tree_.source.lines.fail(peek().line,
                          fmt::format("the code here nests deeper than the limit of {}", limits::kShaderNesting));
}

void Parser::expect(std::string_view text) {
  if (!accept(text)) unexpected();
}

uint32_t Parser::expectName() {
  if (!peek().isName()) unexpected();
  return at_++;
}

void Parser::unexpected() {
  typer_.fail(peek().isEnd() && at_ > 0 ? at_ - 1 : at_,
              peek().isEnd() ? "the shader ends too soon" : fmt::format("\"{}\" is unexpected", peek().text()));
  throw SyntaxFailure();
}

Parser::Meaning& Parser::meaningOf(const Token& token) {
  static const auto kKeywords = [] {
    std::unordered_map<std::string_view, Keyword> all{{"struct", Keyword::Struct}, {"precision", Keyword::Precision}};
    for (const auto& [words, keyword] : {
             std::pair("const in out inout attribute varying uniform buffer shared lowp mediump highp layout invariant "
                       "precise flat smooth noperspective centroid sample patch coherent volatile restrict readonly "
                       "writeonly subroutine",
                       Keyword::Qualifier),
             std::pair("if for while do switch case default break continue return discard", Keyword::Statement),
         }) {
      for (const std::string_view word : split(words, ' ')) all[word] = keyword;
    }
    return all;
  }();
  Meaning& meaning = meanings_[token.word->index];
  if (meaning.isLookedUp) return meaning;
  meaning.isLookedUp = true;
  if (token.kind == TokenKind::Symbol) meaning.precedence = precedenceOf(token.text());
  if (!token.isName()) return meaning;
  meaning.builtInType = builtInType(token.text());
  if (const auto keyword = kKeywords.find(token.text()); keyword != kKeywords.end()) meaning.keyword = keyword->second;
  return meaning;
}

Parser::Keyword Parser::keywordHere() {
  const Meaning& meaning = meaningOf(peek());
  return meaning.symbol == nullptr ? meaning.keyword : Keyword::None;
}

const Type* Parser::typeHere() {
  const Meaning& meaning = meaningOf(peek());
  if (meaning.symbol == nullptr) return meaning.builtInType;
  return meaning.symbol->role == Symbol::Role::Type ? static_cast<const Type*>(meaning.symbol) : nullptr;
}

void Parser::declare(Symbol& symbol) {
  Meaning& meaning = meaningOf(tree_.token(symbol.token));
  symbol.depth = depth_;
  if (Symbol* earlier = meaning.symbol) {
    symbol.hidesType = earlier->role == Symbol::Role::Type && earlier->depth < depth_;
    if (depth_ == 0 && earlier->role == Symbol::Role::Variable && !earlier->isBuiltIn()) {
      static_cast<Variable*>(earlier)->isReplaced = tree_.token(earlier->token).line == kOwnLine;
    }
  }
  if (depth_ > 0) hidden_.emplace_back(&meaning, meaning.symbol);
  meaning.symbol = &symbol;
}

Symbol* Parser::lookUp(uint32_t token) {
  Meaning& meaning = meaningOf(tree_.token(token));
  if (meaning.symbol == nullptr) meaning.symbol = addBuiltInVariable(tree_.token(token).text(), tree_);
  if (meaning.symbol != nullptr) tree_.references.push_back({token, meaning.symbol});
  return meaning.symbol;
}

Precision Parser::precisionOf(const Declaration& declaration) const {
  if (declaration.precision != Precision::None) return declaration.precision;
  const Type* type = &declaration.type->base();
  if (type->isReal() || type->isInteger()) {
    type = numericType(type->isReal() ? Scalar::Float : Scalar::Int);
  } else if (type->kind != Type::Kind::Opaque) {
    return Precision::None;
  }
  const auto latest = std::find_if(defaultPrecisions_.rbegin(), defaultPrecisions_.rend(),
                                   [&](const Declaration* statement) { return statement->type == type; });
  if (latest != defaultPrecisions_.rend()) return (*latest)->precision;
  if (type->kind == Type::Kind::Opaque && isListed(type->name, "sampler2D samplerCube samplerExternalOES")) {
    return Precision::Low;
  }
  return type->isInteger() && tree_.dialect.stage == Stage::Fragment ? Precision::Medium : Precision::High;
}

void Parser::markReachedFunctions() {
  std::vector<const Function*> waiting = tree_.calledOutsideFunctions;
  if (tree_.main != nullptr) waiting.push_back(tree_.main);
  std::unordered_set<const Function*> reached;
  while (!waiting.empty()) {
    const Function* function = waiting.back();
    waiting.pop_back();
    if (!reached.insert(function).second) continue;
    for (const Expression* call : function->calls) waiting.push_back(call->function);
  }
  for (Function& function : tree_.functions) function.isReached = reached.contains(&function);
}

std::unique_ptr<const Tree> parse(Preprocessed preprocessed, const Dialect& dialect) {
  auto tree = std::make_unique<Tree>(std::move(preprocessed), dialect);
  Parser(*tree).run();
  return tree;
}

}  // namespace glshot::glsl
