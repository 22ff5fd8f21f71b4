#pragma once

#include <map>
#include <optional>
#include <unordered_map>

#include "base/input_files.h"
#include "glsl/source/lexer.h"

namespace glshot {

// A shader as it is written: a file, a scene's source lines, or a Shadertoy export's Common and pass.
struct ShaderText {
  std::vector<SourcePiece> pieces;
  Path folder;               // where its includes start
  std::optional<Path> path;  // of a file

  static ShaderText ofFile(const Path& path, InputFiles& files, const Location& namedAt = {});
  // Text that is in no file.
  static ShaderText named(std::string name, std::string text);

  // The shader as a whole, for messages.
  [[nodiscard]] Location where() const;
};

namespace glsl {

// A shader's own text and the files that it includes, each found, read and split into tokens once.
class SourceFiles {
 public:
  SourceFiles(const ShaderText& text, std::span<const Path> includeFolders, InputFiles& inputs);

  [[nodiscard]] const SourceFile& root() const { return *root_; }
  // Another text, to be read after the root.
  const SourceFile& add(const ShaderText& text);
  // What an #include of `from`, on `line`, leads to.
  const SourceFile& included(const Directive& include, const SourceFile& from, const LineMap& lines, uint32_t line);

  const Location where;
  const std::shared_ptr<Words> words = std::make_shared<Words>();

 private:
  template <typename Read>
  const SourceFile& readOnce(const std::optional<Path>& path, Read read);

  std::span<const Path> includeFolders_;
  InputFiles& inputs_;
  std::map<std::pair<uint64_t, uint64_t>, SourceFile> byDeviceAndInode_;
  std::deque<SourceFile> inNoFile_;
  std::unordered_map<const Directive*, const SourceFile*> targets_;
  const SourceFile* root_;
};

}  // namespace glsl
}  // namespace glshot
