#include "glsl/source/source_file.h"

#include "base/text.h"
#include "glsl/source/characters.h"

namespace glshot::glsl {
namespace {

LineKind kindOfDirective(std::string_view name) {
  if (isListed(name, "if ifdef ifndef")) return LineKind::If;
  if (isListed(name, "else elif")) return LineKind::Else;
  if (name == "endif") return LineKind::Endif;
  if (name == "define") return LineKind::Define;
  if (name == "undef") return LineKind::Undef;
  if (name == "include") return LineKind::Include;
  if (name == "version") return LineKind::Version;
  return LineKind::Code;
}

// The words and numbers of a directive.
std::string wordsOf(const SourceLine& line) {
  std::string words;
  for (const Token& token : tokenize(line.text)) {
    if (!token.isAnyOf("()") && !token.isEnd()) words.append(token.text).append(" ");
  }
  return words;
}

bool isGuard(const SourceLine& condition, const SourceLine& define) {
  if (define.kind != LineKind::Define) return false;
  const std::string name = std::string(define.name) + " ";
  const std::string test = wordsOf(condition);
  const std::string definition = wordsOf(define);
  return (test == "# ifndef " + name || test == "# if ! defined " + name) &&
         (definition == "# define " + name || definition == "# define " + name + "1 ");
}

}  // namespace

SourceFile::SourceFile(std::vector<SourcePiece> text, Path includeFolder, const std::string& onceMacro)
    : folder(std::move(includeFolder)) {
  std::string joined;
  for (SourcePiece& piece : text) {
    if (looksLikeUtf16(piece.text))
      throw badInput({piece.where.file}, "the shader is saved as UTF-16; save it as UTF-8");
    if (!piece.text.ends_with('\n')) piece.text += '\n';
    joined += std::string_view(piece.text).substr(piece.text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
  }
  pieces = std::make_shared<const std::vector<SourcePiece>>(std::move(text));

  CleanText cleaned = clean(joined);
  lines.reserve(cleaned.lineIndices.size());
  size_t count = 0;
  for (const std::string_view line : split(keep(std::move(cleaned.text)), '\n')) {
    addLine(line, cleaned.lineIndices[count++]);
  }
  if (cleaned.unclosedComment) {
    lines.push_back({"", *cleaned.unclosedComment, LineKind::Mistake, "/*", "this comment is never closed by \"*/\""});
  }
  if (hasPragmaOnce_) {
    const auto start = lines.begin() + (!lines.empty() && lines[0].kind == LineKind::Version);
    lines.insert(start, {{keep("#ifndef " + onceMacro), 0, LineKind::If},
                         {keep("#define " + onceMacro), 0, LineKind::Define, keep(onceMacro)}});
    lines.push_back({"#endif", lines.back().index, LineKind::Endif});
  }
  findGuards();
}

void SourceFile::addLine(std::string_view text, int index) {
  SourceLine line{text, index};
  std::string_view checked = text;
  if (text.starts_with('#')) {
    const std::vector<Token> tokens = tokenize(text);  // at least a Hash and two Ends
    const Token& name = tokens[1];
    // A #line would put the driver's numbers out of step with the line map.
    if (name.is("line")) return;
    if (name.is("pragma") && tokens[2].is("once")) {
      hasPragmaOnce_ = true;
      return;
    }
    line.kind = kindOfDirective(name.text);
    line.name = tokens[2].text;
    if (name.is("error") || name.is("pragma")) checked = {};
    if (line.kind == LineKind::Include) {
      readInclude(line, text.substr(tokens[2].text.data() - text.data()));
      if (line.kind == LineKind::Include) checked = {};
    }
  }
  if (const auto stray = findStrayCharacter(checked)) {
    lines.push_back({"", index, LineKind::Mistake, keep(stray->bytes), keep(stray->message)});
    if (line.kind != LineKind::If && line.kind != LineKind::Else && line.kind != LineKind::Endif) return;
  }
  lines.push_back(line);
}

void SourceFile::readInclude(SourceLine& line, std::string_view rest) {
  const size_t close = rest.find(rest.starts_with('<') ? '>' : '"', 1);
  if ((rest.starts_with('"') || rest.starts_with('<')) && close != std::string_view::npos && close > 1) {
    line.name = rest.substr(1, close - 1);
  } else {
    line.kind = LineKind::Mistake;
    line.mistake = "#include needs a file name in quotes, as in #include \"noise.glsl\"";
  }
}

void SourceFile::findGuards() {
  struct Open {
    size_t line;
    bool hasElse = false;
  };
  std::vector<Open> open;
  for (size_t at = 0; at < lines.size(); ++at) {
    if (lines[at].kind == LineKind::If) open.push_back({at});
    if (open.empty()) continue;
    lines[at].isConditional = true;
    if (lines[at].kind == LineKind::Else) open.back().hasElse = true;
    if (lines[at].kind != LineKind::Endif) continue;
    SourceLine& condition = lines[open.back().line];
    const SourceLine& define = lines[open.back().line + 1];
    if (!open.back().hasElse && isGuard(condition, define)) {
      condition.kind = LineKind::Guard;
      condition.name = define.name;
      condition.endif = at;
    }
    open.pop_back();
  }
}

}  // namespace glshot::glsl
