#include "glsl/calls/library.h"

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "glsl/syntax/built_ins.h"
#include "glsl/values.h"

namespace glshot::glsl {
namespace {

// Which pixel holds a call's value must not show in that value.
constexpr std::string_view kFragCoord = "glshot_fragCoord";

void append(std::vector<Token>& tokens, std::span<const Token> more) {
  tokens.insert(tokens.end(), more.begin(), more.end());
}

// Where the token at `index` was written, or else the expression's end. Tokens keep no column, so their spellings are
// followed through the text.
Location locateToken(const SourcePiece& piece, std::span<const Token> tokens, size_t index) {
  Location where = piece.where;
  if (!std::string_view(where.file->text).substr(where.offset).starts_with(piece.text)) return where;
  size_t end = 0;
  for (size_t at = 0; at < tokens.size() && at <= index; ++at) {
    const size_t start = tokens[at].isFromMacro ? std::string::npos : piece.text.find(tokens[at].text(), end);
    if (start == std::string::npos) continue;
    end = start + (at == index ? 0 : tokens[at].text().size());
  }
  where.offset += end;
  return where;
}

void explainUnknownCall(const Tree& tree, const Expression& call, Diagnostic& mistake) {
  std::vector<std::string> names;
  for (const Function& function : tree.functions) {
    if (!function.name.starts_with("glshot_")) names.emplace_back(function.name);
    if (function.name != call.text) continue;
    std::vector<std::string> types;
    types.reserve(function.parameters.size());
    for (const Parameter& parameter : function.parameters) types.push_back(parameter.type->describe());
    mistake.notes.push_back(
        fmt::format("candidate: {} {}({})", function.result->describe(), function.name, join(types, ", ")));
  }
  if (mistake.notes.empty() && !namesBuiltInFunction(call.text)) {
    mistake.message = fmt::format("there is no function \"{}\"{}", call.text,
                                  names.empty() ? "; name the library that has it" : didYouMean(call.text, names));
    return;
  }
  std::vector<std::string> given;
  for (const Expression* argument : call.operands) given.push_back(argument->type->describe());
  mistake.message = fmt::format("\"{}\" cannot be called with ({})", call.text, join(given, ", "));
}

// The tree's failure lies within the expression that has the tokens of `span`, parentheses included.
Diagnostic explainFailure(const Tree& tree, const Diagnostic& failure, const Location& where, Span span) {
  Diagnostic mistake{Status::BadInput, where.place(), failure.message};
  if (!tree.isParsed && tree.failureToken >= span.last()) mistake.message = "the expression ends too soon";
  const auto culprit = std::ranges::find(tree.expressions, tree.failureToken, &Expression::token);
  if (culprit == tree.expressions.end() || culprit->type->isKnown()) return mistake;
  if (culprit->kind == Expression::Kind::Call) explainUnknownCall(tree, *culprit, mistake);
  if (culprit->kind == Expression::Kind::Name) mistake.message = fmt::format("\"{}\" is not declared", culprit->text);
  return mistake;
}

void requireValue(const Expression* expression, Span span, const Location& where) {
  if (expression == nullptr || expression->span != span) throw badInput(where, "this must be one expression");
  const Type& type = *expression->type;
  if (type.components() > limits::kCallNumbers && type.isKnown())
    throw badInput(where, "this value has more than the limit of {} numbers", limits::kCallNumbers);
  if (isPlainData(type)) return;
  throw badInput(where, "this has the type {}, which holds no numbers to read; call a function that returns its result",
                 type.describe());
}

}  // namespace

Library::Library(std::span<const ShaderText* const> texts, std::span<const SourcePiece> expressions,
                 const ShaderSettings& settings, InputFiles& inputs)
    : files_({{{"", texts.empty() ? expressions.front().where : texts.back()->where()}}}, settings.includeFolders,
             inputs) {
  Preprocessor preprocessor(files_, settings.version, settings.driverMacros);
  applyDefines(preprocessor, settings);
  std::vector<Token> code;
  for (const ShaderText* text : texts) append(code, preprocessor.read(files_.add(*text)));
  std::vector<Written> written;
  for (const SourcePiece& piece : expressions) {
    const SourceFile& file = files_.add({{piece}});
    if (!file.directives.empty()) throw badInput(piece.where, "an expression cannot hold a directive");
    append(written.emplace_back(Written{&piece}).tokens, preprocessor.read(file));
  }
  source_ = preprocessor.finish();
  source_->tokens = {};

  std::vector<Token> library =
      tokensOf(fmt::format("{} const vec4 {} = vec4(0.5, 0.5, 0.5, 1.0);",
                           source_->version.isEs ? "precision highp float; precision highp int;" : "", kFragCoord));
  append(library, code);
  parse(library, written);
  keepFunctions(library.size());
}

std::vector<Token> Library::tokensOf(std::string text, uint32_t line) const {
  const SourcePiece piece{std::move(text)};
  std::vector<Token> tokens = lex({&piece, 1}, *files_.words).code;
  for (Token& token : tokens) token.line = line;
  return tokens;
}

ShaderSource Library::shaderWith(std::span<const Token> code) const { return analyseWith(functions_, code); }

ShaderSource Library::analyseWith(std::span<const Token> library, std::span<const Token> code) const {
  Preprocessed source = source_.value();
  append(source.tokens, library);
  append(source.tokens, code);
  for (Token& token : source.tokens) {
    if (token.is("gl_FragCoord") && token.line != kOwnLine) token.word = files_.words->of(kFragCoord);
  }
  source.tokens.push_back(files_.words->end());
  return analyse(std::move(source), Stage::Fragment);
}

// Each expression is a statement of one function. A tree keeps only its first failure, so after a mistake the
// expressions that follow are parsed afresh.
void Library::parse(std::span<const Token> library, std::span<const Written> written) {
  const std::vector<Token> open = tokensOf("(");
  const std::vector<Token> close = tokensOf(");");
  ErrorList mistakes;
  do {
    std::vector<Token> code = tokensOf("void glshot_expressions() {");
    std::vector<Span> spans;
    for (const Written& one : written) {
      const auto first = static_cast<uint32_t>(library.size() + code.size());
      spans.push_back({first, static_cast<uint32_t>(first + one.tokens.size() + 2)});
      for (const auto* part : {&open, &one.tokens, &close}) append(code, *part);
    }
    append(code, tokensOf("}"));
    tree_ = analyseWith(library, code).tree;
    const size_t failed = findExpressions(library.size(), spans);
    if (failed == written.size()) {
      for (size_t index = 0; index < written.size(); ++index)
        mistakes.attempt([&] { requireValue(expressions_[index], spans[index], written[index].piece->where); });
      break;
    }
    const Written& culprit = written[failed];
    const Location where = locateToken(*culprit.piece, culprit.tokens, tree_->failureToken - spans[failed].first - 1);
    mistakes.add(Error({explainFailure(*tree_, tree_->failure.value(), where, spans[failed])}));
    written = written.subspan(failed + 1);
  } while (!written.empty());
  mistakes.throwIfAny();
}

// Returns the index of the expression that holds the tree's failure, or their count. A failure in the library is left
// for the driver to judge, unless it leaves an expression without a type.
size_t Library::findExpressions(size_t libraryTokens, std::span<const Span> spans) {
  const Tree& tree = *tree_;
  if (tree.failure && tree.failureToken >= spans.front().first) {
    return std::ranges::upper_bound(spans, tree.failureToken, {}, &Span::first) - spans.begin() - 1;
  }
  const auto isOwn = [](const Function& function) { return function.name == "glshot_expressions"; };
  const auto holder = std::ranges::find_if(tree.functions, isOwn);
  if (!tree.isParsed || holder == tree.functions.end()) {
    if (tree.failureToken < libraryTokens) throw Error({tree.failure.value()});
    tree.source.lines.fail(tree.token(libraryTokens - 1).line,
                           R"(the library ends too soon; is a "}" or ";" missing?)");
  }
  expressions_.clear();
  for (const Statement* statement : holder->body->children) expressions_.push_back(statement->expression);
  expressions_.resize(spans.size());
  const auto isUnknown = [](const Expression* value) { return value != nullptr && !value->type->isKnown(); };
  if (std::ranges::any_of(expressions_, isUnknown)) throw Error({tree.failure.value()});
  return spans.size();
}

// So that a whole shader can serve as a library, its main is left out, and its inputs and outputs become globals.
void Library::keepFunctions(uint32_t end) {
  const Tree& tree = *tree_;
  std::vector<Span> dropped;
  if (tree.main != nullptr) dropped.push_back(tree.main->span);
  for (const Declaration* global : tree.globals) {
    const bool isInterface = global->storage == Storage::In || global->storage == Storage::Out;
    if (isInterface) dropped.push_back(global->variables.empty() ? global->span : global->qualifiers);
  }
  for (uint32_t at = 0; at < end; ++at) {
    if (std::ranges::none_of(dropped, [&](Span span) { return at >= span.first && at < span.end; }))
      functions_.push_back(tree.token(at));
  }
}

}  // namespace glshot::glsl
