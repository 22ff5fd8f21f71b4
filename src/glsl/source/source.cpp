#include "glsl/source/source.h"

#include <algorithm>

#include "base/file.h"
#include "base/limits.h"
#include "glsl/source/includes.h"
#include "glsl/source/lexer.h"
#include "glsl/syntax/interface.h"
#include "glsl/syntax/syntax.h"

namespace glshot {

bool ShaderSource::mayDeclare(std::string_view name) const {
  const auto holds = [&](const std::vector<std::string>& names) { return std::ranges::count(names, name) > 0; };
  if (holds(declared.uniforms) || holds(declared.samplers) || holds(declared.storageBlocks)) return true;
  return declared.macrosMayDeclare && (mentions(name) || text.find("##") != std::string::npos);
}

bool ShaderSource::mayGuardIncludes(std::string_view macro) const {
  return map.inclusions.size() > 1 && syntax->code.isMacro(macro);
}

int ShaderSource::timesMentioned(std::string_view identifier) const {
  const std::string_view code =
      std::string_view(text).substr(wrapperBefore, text.size() - wrapperBefore - wrapperAfter);
  const auto continuesWord = [&](size_t at) { return at < code.size() && glsl::isWordCharacter(code[at]); };
  int times = 0;
  for (size_t at = code.find(identifier); at != std::string_view::npos; at = code.find(identifier, at + 1)) {
    if (!continuesWord(at - 1) && !continuesWord(at + identifier.size())) ++times;
  }
  return times;
}

SharedShader loadShader(const Path& path, std::span<const Path> includeFolders, InputFiles& files,
                        const Location& namedAt) {
  const auto file = files.readText(path, limits::kShaderBytes, namedAt);
  return glsl::withInterface(
      glsl::expandIncludes({{file->text, {file, 0}}}, path, path.parent_path(), includeFolders, files));
}

SharedShader assembleShader(std::span<const SourcePiece> pieces, const Path& folder,
                            std::span<const Path> includeFolders, InputFiles& files) {
  return glsl::withInterface(
      glsl::expandIncludes({pieces.begin(), pieces.end()}, std::nullopt, folder, includeFolders, files));
}

SharedShader withGuardsDefined(const ShaderSource& shader, std::span<const std::string> macros,
                               std::span<const Path> includeFolders, InputFiles& files) {
  return glsl::withInterface(glsl::expandIncludes(*shader.map.inclusions.front().pieces, shader.path, shader.folder,
                                                  includeFolders, files, macros));
}

}  // namespace glshot
