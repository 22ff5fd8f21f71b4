#include "glsl/source/preprocessor.h"

#include <algorithm>
#include <cassert>

#include "base/limits.h"
#include "base/text.h"
#include "glsl/source/characters.h"

namespace glshot::glsl {
namespace {

std::string spellingOf(std::span<const Token> tokens) {
  std::string text;
  for (const Token& token : tokens) text.append(token.followsSpace && !text.empty() ? " " : "").append(token.text());
  return text;
}

// `tokens` are a whole directive, which takes at most `count` of them.
void requireNoMore(std::span<const Token> tokens, size_t count, const LineMap& lines) {
  if (tokens.size() <= count) return;
  const Token& extra = tokens[count];
  lines.fail(extra.line,
             extra.kind == TokenKind::Stray
                 ? describeStray(extra.text())
                 : fmt::format("unexpected \"{}\" at the end of #{}", extra.text(), tokens[0].text()),
             extra.text());
}

const Token& macroNameIn(std::span<const Token> tokens, const LineMap& lines) {
  if (tokens.size() > 1 && tokens[1].isName()) return tokens[1];
  if (tokens.size() > 1 && tokens[1].kind == TokenKind::Stray) requireNoMore(tokens, 1, lines);
  lines.fail(tokens[0].line, fmt::format("#{} needs the name of a macro", tokens[0].text()));
}

// `tokens` start after the "(". Returns those after the ")".
std::span<const Token> readParameters(std::span<const Token> tokens, const Token& name, Macro& macro,
                                      const LineMap& lines) {
  macro.takesArguments = true;
  if (!tokens.empty() && tokens[0].is(")")) return tokens.subspan(1);
  for (; tokens.size() >= 2 && tokens[0].isName(); tokens = tokens.subspan(2)) {
    if (std::ranges::count(macro.parameters, tokens[0].word) > 0) break;
    if (macro.parameters.size() == limits::kMacroParameters) {
      lines.fail(name.line,
                 fmt::format("this macro has more than the limit of {} parameters", limits::kMacroParameters));
    }
    macro.parameters.push_back(tokens[0].word);
    if (tokens[1].is(")")) return tokens.subspan(2);
    if (!tokens[1].is(",")) break;
  }
  lines.fail(name.line,
             fmt::format("the parameters of \"{}\" must be different names, between \"(\" and \")\"", name.text()));
}

bool isSameDefinition(const Macro& first, const Macro& second) {
  return first.takesArguments == second.takesArguments && first.parameters == second.parameters &&
         spellingOf(first.body) == spellingOf(second.body);
}

GlslVersion versionIn(std::span<const Token> tokens, const LineMap& lines) {
  const uint32_t line = tokens[0].line;
  const std::string number(tokens.size() > 1 ? tokens[1].text() : "");
  requireNoMore(tokens, 3, lines);
  if (const auto version = parseGlslVersion(spellingOf(tokens.subspan(1)))) return *version;
  for (const std::string& meant : {number, number + " es"}) {
    if (parseGlslVersion(meant)) lines.fail(line, fmt::format("this version is written \"#version {}\"", meant));
  }
  lines.fail(line, "unknown #version; use 100, 300 es, 310 es, 320 es, or a desktop version from 110 to 460");
}

}  // namespace

Token Preprocessor::OpenFile::placed(Token token) const {
  token.line = firstLine == kOwnLine ? kOwnLine : firstLine + token.line;
  return token;
}

Preprocessor::Preprocessor(SourceFiles& files, GlslVersion version, DriverMacros driverMacros)
    : files_(files),
      driverMacros_(std::move(driverMacros)),
      result_{.words = files.words, .lines = LineMap(files.where), .version = version},
      macros_(*files.words, result_.lines) {
  const auto compute = [&](std::string_view name, decltype(Macro::compute) value) {
    macros_.define(files.words->of(name), {.origin = Macro::Origin::Language, .compute = std::move(value)});
  };
  // In a macro's definition it is the line on which the call ends.
  compute("__LINE__", [this](const Token& use) {
    return result_.lines.numberInFile(use.isFromMacro ? lastLine_ : use.line) + open_.back().lineShift;
  });
  compute("__FILE__", [this](const Token&) { return open_.back().fileNumber; });
  compute("__VERSION__", [this](const Token&) { return result_.version.number; });
  defineVersionMacros();
}

// These read as they do in a browser, whatever the driver defines.
void Preprocessor::defineVersionMacros() {
  const GlslVersion& version = result_.version;
  const auto set = [&](std::string_view names, bool isDefined) {
    for (const std::string_view name : split(names, ' ')) {
      const Word* word = macros_.words.of(name);
      macros_.undefine(word);
      if (isDefined)
        macros_.define(word, {.origin = Macro::Origin::Language, .compute = [](const Token&) { return 1; }});
    }
  };
  set("GL_ES", version.isEs);
  set("GL_FRAGMENT_PRECISION_HIGH", version.isAtLeast(100, 130));
  set("GL_compatibility_profile GL_core_profile", false);
  set(version.isCompatibility ? "GL_compatibility_profile" : "GL_core_profile", !version.isEs && version.number >= 150);
  set(kWebGlExtensions, version.isEs100());
  set(kExternalImageExtensions, version.isEs);
}

void Preprocessor::define(std::string_view name, std::string_view value, Macro::Origin origin) {
  SourcePiece line{fmt::format("#define {} {}", name, value)};
  std::ranges::replace_if(
      line.text, [](char letter) { return letter == '\n' || letter == '\r'; }, ' ');
  result_.defines += line.text + "\n";
  const SourceFile file = lex({&line, 1}, macros_.words);
  if (file.mistake) result_.lines.fail(kOwnLine, fmt::format("in the define \"{}\", {}", name, file.mistake->message));
  readDefine(file.directives.front().tokens, origin);
}

const Macro* Preprocessor::macro(std::string_view literalName) const {
  return macros_.find(macros_.words.of(literalName));
}

std::span<Token> Preprocessor::readShader() {
  result_.tokens.reserve(result_.tokens.size() + files_.root().code.size() * 5 / 4);
  return read(files_.root());
}

std::span<Token> Preprocessor::read(const SourceFile& file) {
  if (file.hasPragmaOnce && entered_.contains(&file)) return {};
  const size_t first = result_.tokens.size();
  enter(file, result_.lines.add(file.lines, kOwnLine));
  readOpenFile();
  return std::span(result_.tokens).subspan(first);
}

void Preprocessor::readOwn(std::string_view text) {
  const SourcePiece piece{std::string(text)};
  const SourceFile file = lex({&piece, 1}, macros_.words);
  assert(!file.mistake);
  open_.push_back({&file});
  readOpenFile();
}

Preprocessed Preprocessor::finish() {
  for (const SourceFile* file : entered_) noteSwitchedOffNames(*file);
  result_.tokens.push_back(macros_.words.end());
  return std::move(result_);
}

void Preprocessor::enter(const SourceFile& file, uint32_t firstLine) {
  open_.push_back({&file, firstLine});
  if (!entered_.insert(&file).second) return;
  if (file.mistake) result_.lines.fail(firstLine + file.mistake->line, file.mistake->message, file.mistake->culprit);
  for (const Comment& comment : file.comments) result_.comments.push_back({comment.text, firstLine + comment.line});
  for (const Directive& directive : file.directives) {
    if (directive.kind != DirectiveKind::If && directive.kind != DirectiveKind::Elif) continue;
    for (const Token& token : std::span(directive.tokens).subspan(1)) {
      if (token.isName() && !token.is("defined")) result_.testedMacros.insert(token.text());
    }
  }
}

void Preprocessor::readOpenFile() {
  Expander expander(macros_, [this] { return nextInFiles(); });
  for (Token token = expander.next(); !token.isEnd(); token = expander.next()) {
    if (token.kind == TokenKind::Stray) result_.lines.fail(token.line, describeStray(token.text()), token.text());
    // The driver would take it for a directive.
    if (token.text().starts_with('#'))
      result_.lines.fail(token.line, "a \"#\" must be the first thing on its line", "#");
    result_.tokens.push_back(token);
  }
  open_.clear();
}

Token Preprocessor::nextInFiles() {
  while (true) {
    OpenFile& open = open_.back();
    const SourceFile& file = *open.file;
    if (open.directive < file.directives.size() && file.directives[open.directive].position == open.position) {
      carryOut(open.directive);
    } else if (open.position < file.code.size()) {
      const Token token = open.placed(file.code[open.position++]);
      spend(token);
      return token;
    } else if (open_.size() > 1) {
      open_.pop_back();
    } else {
      return macros_.words.end();
    }
  }
}

// Moves to just after a directive of the open file, and returns its tokens.
std::vector<Token> Preprocessor::take(size_t directive) {
  OpenFile& open = open_.back();
  open.directive = directive + 1;
  open.position = open.file->directives[directive].position;
  std::vector<Token> tokens = open.file->directives[directive].tokens;
  for (Token& token : tokens) spend(token = open.placed(token));
  if (tokens[0].is("else") || tokens[0].is("endif")) requireNoMore(tokens, 1, result_.lines);
  return tokens;
}

void Preprocessor::spend(const Token& token) {
  lastLine_ = token.line;
  spentBytes_ += token.text().size();
  if (spentBytes_ <= limits::kShaderBytes) return;
  result_.lines.fail(token.line, fmt::format("with its includes, the shader is larger than the limit of {} MiB",
                                             limits::kShaderBytes / limits::kMebibyte));
}

void Preprocessor::carryOut(size_t directive) {
  const std::vector<Directive>& all = open_.back().file->directives;
  if (all[directive].kind == DirectiveKind::If) return chooseArm(directive);
  const std::vector<Token> tokens = take(directive);
  const Token& name = tokens.front();
  if (all[directive].kind != DirectiveKind::Other) {
    // The end of the live arm: skip the others.
    while (all[directive].kind != DirectiveKind::Endif) take(directive = all[directive].nextArm);
  } else if (name.is("define")) {
    readDefine(tokens, Macro::Origin::User);
  } else if (name.is("undef")) {
    readUndef(tokens);
  } else if (name.is("include")) {
    readInclude(all[directive], name.line);
  } else if (name.is("version")) {
    readVersion(tokens);
  } else if (name.is("extension")) {
    readExtension(tokens);
  } else if (name.is("line")) {
    readLine(tokens);
  } else if (name.is("pragma")) {
    constexpr std::array<std::string_view, 6> kAllInvariant{"pragma", "STDGL", "invariant", "(", "all", ")"};
    result_.isAllInvariant |= std::ranges::equal(tokens, kAllInvariant, {}, &Token::text);
  } else if (name.kind == TokenKind::Stray) {
    requireNoMore(tokens, 0, result_.lines);
  } else {
    result_.lines.fail(
        name.line, name.is("error") ? "#" + spellingOf(tokens) : fmt::format("there is no directive #{}", name.text()));
  }
}

void Preprocessor::chooseArm(size_t directive) {
  while (!holds(take(directive))) directive = open_.back().file->directives[directive].nextArm;
  liveArms_.insert(&open_.back().file->directives[directive]);
}

void Preprocessor::noteSwitchedOffNames(const SourceFile& file) {
  size_t noted = 0;  // of its code
  for (const Directive& arm : file.directives) {
    if (arm.kind == DirectiveKind::Endif || !arm.testsMacros || liveArms_.contains(&arm)) continue;
    for (noted = std::max(noted, arm.position); noted < file.directives[arm.nextArm].position; ++noted) {
      if (file.code[noted].isName()) result_.switchedOffNames.insert(file.code[noted].text());
    }
  }
}

// Whether the text after a conditional directive is live, given that no earlier arm was.
bool Preprocessor::holds(std::span<const Token> tokens) {
  if (tokens[0].is("else") || tokens[0].is("endif")) return true;
  if (tokens[0].is("ifdef") || tokens[0].is("ifndef")) {
    const Token& name = macroNameIn(tokens, result_.lines);
    requireNoMore(tokens, 2, result_.lines);
    return isDefined(name) == tokens[0].is("ifdef");
  }
  ConditionReader reader = expressionsOf(tokens);
  const int64_t value = reader.read();
  reader.requireEnd();
  if (reader.macroGaveDefined()) noteLeniency(tokens[0].line, "a macro must not expand to \"defined\"");
  return value != 0;
}

bool Preprocessor::isDefined(const Token& name) {
  if (macros_.find(name.word) != nullptr) return true;
  if (!name.text().starts_with("GL_") || name.is("GL_ES") || isListed(name.text(), kWebGlExtensions)) return false;
  return driverMacros_ && driverMacros_(result_.version, name.text());
}

ConditionReader Preprocessor::expressionsOf(std::span<const Token> tokens) {
  return {macros_, tokens.subspan(1), tokens[0].line, result_.version.isEs,
          [this](const Token& name) { return isDefined(name); }};
}

void Preprocessor::readDefine(std::span<const Token> tokens, Macro::Origin origin) {
  const LineMap& lines = result_.lines;
  const Token& name = macroNameIn(tokens, lines);
  const Macro* earlier = macros_.find(name.word);
  if (name.text().starts_with("GL_") || name.is("defined") || (earlier && earlier->origin == Macro::Origin::Language)) {
    lines.fail(name.line, fmt::format("the name \"{}\" is reserved, and cannot be defined", name.text()));
  }
  Macro macro{origin};
  std::span<const Token> body = tokens.subspan(2);
  if (!body.empty() && body[0].is("(") && !body[0].followsSpace)
    body = readParameters(body.subspan(1), name, macro, lines);
  macro.body.assign(body.begin(), body.end());
  if (std::ranges::count(body, "##", &Token::text) > 0) {
    if (result_.version.isEs) lines.fail(name.line, "GLSL ES has no ## operator", "##");
    if (body.front().is("##") || body.back().is("##")) lines.fail(name.line, "## needs a token on each side", "##");
  }
  if (earlier != nullptr && earlier->origin == Macro::Origin::User && !isSameDefinition(*earlier, macro)) {
    lines.fail(name.line, fmt::format("the macro \"{0}\" is already defined, as \"{1}\"; #undef it first, or put this "
                                      "under #ifndef {0}",
                                      name.text(), spellingOf(earlier->body)));
  }
  macros_.define(name.word, std::move(macro));
}

void Preprocessor::readUndef(std::span<const Token> tokens) {
  const Token& name = macroNameIn(tokens, result_.lines);
  requireNoMore(tokens, 2, result_.lines);
  const Macro* macro = macros_.find(name.word);
  const bool isReserved = name.text().starts_with("GL_") || (macro && macro->origin == Macro::Origin::Language);
  if (isReserved && result_.version.isEs) {
    result_.lines.fail(name.line, fmt::format("the name \"{}\" is reserved, and cannot be undefined", name.text()));
  }
  macros_.undefine(name.word);
}

void Preprocessor::readInclude(const Directive& directive, uint32_t line) {
  const SourceFile& file = files_.included(directive, *open_.back().file, result_.lines, line);
  if (file.hasPragmaOnce && entered_.contains(&file)) return;
  if (std::ssize(open_) > limits::kIncludeDepth) failAtIncludeDepth(line);
  enter(file, result_.lines.add(file.lines, line));
}

// A file may include itself a few times and then stop, so a cycle shows only here.
void Preprocessor::failAtIncludeDepth(uint32_t line) const {
  std::unordered_set<const Directive*> followed;
  for (const OpenFile& open : open_) {
    const Directive& include = open.file->directives[open.directive - 1];
    if (followed.insert(&include).second) continue;
    result_.lines.fail(
        open.placed(include.tokens[0]).line,
        fmt::format("{} is included in a cycle; add #pragma once or an #ifndef guard", include.tokens[1].text()));
  }
  result_.lines.fail(line, fmt::format("includes nest deeper than the limit of {}", limits::kIncludeDepth));
}

// It may follow other text, such as Shadertoy's Common, and an included file may repeat it.
void Preprocessor::readVersion(std::span<const Token> tokens) {
  const GlslVersion version = versionIn(tokens, result_.lines);
  if (result_.versionLine && version != result_.version) {
    result_.lines.fail(tokens[0].line, fmt::format("the shader already has #version {}", result_.version.name()));
  }
  const bool isFirst = open_.size() == 1 && open_.back().directive == 1 && open_.back().position == 0;
  if (!isFirst) noteLeniency(tokens[0].line, "#version must come before all other code and directives");
  if (!version.isEs100() && result_.lines.numberInFile(tokens[0].line) > 1)
    noteLeniency(tokens[0].line, "this #version must be the first line, with no comment or empty line before it");
  result_.version = version;
  result_.versionLine = tokens[0].line;
  defineVersionMacros();
}

void Preprocessor::readExtension(std::span<const Token> tokens) {
  const uint32_t line = tokens[0].line;
  requireNoMore(tokens, 4, result_.lines);
  const bool isWhole = tokens.size() == 4 && tokens[1].isName() && tokens[2].is(":");
  if (!isWhole || !isListed(tokens[3].text(), tokens[1].is("all") ? "warn disable" : "require enable warn disable")) {
    result_.lines.fail(line,
                       "this directive is written \"#extension NAME : enable\", or with require, warn or disable");
  }
  if (!result_.tokens.empty()) noteLeniency(line, "#extension must come before all code");
  const Token& name = tokens[1];
  if (name.is("all") || tokens[3].is("disable")) return;
  result_.extensions.insert(name.text());
  const bool isInLanguage =
      result_.version.isEs && (isListed(name.text(), kWebGlExtensions) ||
                               (result_.version.number >= 300 && isListed(name.text(), kPromotedExtensions)));
  if (!tokens[3].is("require") || isInLanguage || isDefined(name)) return;
  Diagnostic lack = result_.lines.errorAt(line, fmt::format("the driver lacks the extension {}", name.text()));
  lack.status = Status::Environment;
  throw Error({lack});
}

void Preprocessor::noteLeniency(uint32_t line, std::string_view rule) {
  if (!result_.leniency) result_.leniency = result_.lines.errorAt(line, rule);
}

// This changes __LINE__ and __FILE__ alone. Messages keep to the lines that the user's editor shows.
void Preprocessor::readLine(std::span<const Token> tokens) {
  ConditionReader reader = expressionsOf(tokens);
  const int64_t nextLine = static_cast<uint32_t>(reader.read()) + int64_t{result_.version.isAtLeast(100, 330) ? 0 : 1};
  if (!reader.atEnd()) open_.back().fileNumber = static_cast<uint32_t>(reader.read());
  reader.requireEnd();
  open_.back().lineShift = nextLine - (result_.lines.numberInFile(tokens.back().line) + 1);
}

}  // namespace glshot::glsl
