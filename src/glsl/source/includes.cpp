#include "glsl/source/includes.h"

#include "base/file.h"
#include "base/limits.h"
#include "glsl/source/characters.h"

namespace glshot {

ShaderText ShaderText::ofFile(const Path& path, InputFiles& files, const Location& namedAt) {
  const auto file = files.readText(path, limits::kShaderBytes, namedAt);
  return {{{file->text, {file, 0}}}, path.parent_path(), path};
}

ShaderText ShaderText::named(std::string name, std::string text) {
  const auto file = std::make_shared<const TextFile>(TextFile{std::move(name), std::move(text)});
  return {{{file->text, {file, 0}}}};
}

Location ShaderText::where() const {
  if (pieces.empty()) return {};
  // Where pieces come from several files, the last is the shader proper, as a Shadertoy pass follows Common.
  const bool isOneFile = pieces.front().where.file == pieces.back().where.file;
  Location whole = (isOneFile ? pieces.front() : pieces.back()).where;
  if (whole.offset == 0) whole.offset = std::string_view::npos;
  return whole;
}

namespace glsl {
namespace {

std::string_view includedName(const Directive& include, const LineMap& lines, uint32_t line) {
  const Token& name = include.tokens.size() > 1 ? include.tokens[1] : include.tokens[0];
  if (name.kind == TokenKind::Stray) lines.fail(line, describeStray(name.text()), name.text());
  const std::string_view text = name.text();
  if (text.size() > 2 &&
      ((text.starts_with('"') && text.ends_with('"')) || (text.starts_with('<') && text.ends_with('>')))) {
    return text.substr(1, text.size() - 2);
  }
  lines.fail(line, "#include needs a file name in quotes, as in #include \"noise.glsl\"");
}

}  // namespace

template <typename Read>
const SourceFile& SourceFiles::readOnce(const std::optional<Path>& path, Read read) {
  const FileStamp stamp = path ? stampOf(*path) : FileStamp();
  const std::pair identity(stamp.device, stamp.inode);
  if (const auto known = byDeviceAndInode_.find(identity); known != byDeviceAndInode_.end()) return known->second;
  const ShaderText& text = read();
  SourceFile& file = byDeviceAndInode_.emplace(identity, lex(text.pieces, *words)).first->second;
  file.folder = text.folder;
  return file;
}

SourceFiles::SourceFiles(const ShaderText& text, std::span<const Path> includeFolders, InputFiles& inputs)
    : where(text.where()),
      includeFolders_(includeFolders),
      inputs_(inputs),
      root_(&readOnce(text.path, [&]() -> const ShaderText& { return text; })) {}

const SourceFile& SourceFiles::add(const ShaderText& text) {
  if (text.path) return readOnce(text.path, [&]() -> const ShaderText& { return text; });
  SourceFile& file = inNoFile_.emplace_back(lex(text.pieces, *words));
  file.folder = text.folder;
  return file;
}

const SourceFile& SourceFiles::included(const Directive& include, const SourceFile& from, const LineMap& lines,
                                        uint32_t line) {
  const SourceFile*& target = targets_[&include];
  if (target != nullptr) return *target;
  const std::string_view name = includedName(include, lines, line);
  std::string tried;
  for (size_t index = 0; index <= includeFolders_.size(); ++index) {
    const Path path = resolvePath(index == 0 ? from.folder : includeFolders_[index - 1], name);
    std::error_code error;
    const std::filesystem::file_status status = std::filesystem::status(path, error);
    if (!is_directory(status)) inputs_.note(path);
    if (is_regular_file(status)) {
      target = &readOnce(path, [&] { return ShaderText::ofFile(path, inputs_, lines.locate(line)); });
      return *target;
    }
    tried +=
        fmt::format("{}\"{}\"{}", tried.empty() ? "" : ", ", path.string(), is_directory(status) ? " (a folder)" : "");
  }
  lines.fail(line, fmt::format("cannot find the included file; tried {}; add its folder with -I", tried), name);
}

}  // namespace glsl
}  // namespace glshot
