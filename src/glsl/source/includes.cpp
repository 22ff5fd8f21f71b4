#include "glsl/source/includes.h"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "base/file.h"
#include "base/limits.h"
#include "glsl/source/guards.h"
#include "glsl/source/source_file.h"

namespace glshot::glsl {
namespace {

// What an #include line leads to.
struct Target {
  const SourceFile* file = nullptr;
  std::string whyNot;
  int readings = 0;  // that are under way
  size_t conditionalsAtEntry = 0;
};

class Expander {
 public:
  Expander(std::span<const Path> includeFolders, InputFiles& inputs, std::span<const std::string> predefined)
      : includeFolders_(includeFolders), inputs_(inputs) {
    for (const std::string& name : predefined) guards_.predefine(name);
  }

  ShaderSource run(std::vector<SourcePiece> pieces, const std::optional<Path>& path, const Path& folder) && {
    if (!pieces.empty()) {
      // Where pieces come from several files, the last is the shader proper, as a Shadertoy pass follows Common.
      const bool isOneFile = pieces.front().where.file == pieces.back().where.file;
      result_.where = (isOneFile ? pieces.front() : pieces.back()).where;
    }
    if (result_.where.offset == 0) result_.where.offset = std::string_view::npos;
    result_.path = path;
    result_.folder = folder;
    expand(add(path ? stampOf(*path) : FileStamp(), std::move(pieces), folder), {}, 0);
    return std::move(result_);
  }

 private:
  using Identity = std::pair<uint64_t, uint64_t>;

  const SourceFile& add(const FileStamp& stamp, std::vector<SourcePiece>&& pieces, const Path& folder) {
    const std::string onceMacro = fmt::format("glshot_once_{}", files_.size());
    return files_.try_emplace({stamp.device, stamp.inode}, std::move(pieces), folder, onceMacro).first->second;
  }

  const SourceFile& read(const Path& path, LineOrigin includedAt) {
    const FileStamp stamp = stampOf(path);
    if (const auto known = files_.find({stamp.device, stamp.inode}); known != files_.end()) return known->second;
    const auto file = inputs_.readText(path, limits::kShaderBytes, result_.map.locate(includedAt));
    return add(stamp, {{file->text, {file, 0}}}, path.parent_path());
  }

  Target find(std::string_view name, const Path& folder, LineOrigin origin) {
    std::string tried;
    for (size_t index = 0; index <= includeFolders_.size(); ++index) {
      const Path path = resolvePath(index == 0 ? folder : includeFolders_[index - 1], name);
      std::error_code error;
      if (!std::filesystem::is_directory(path, error)) inputs_.note(path);
      if (std::filesystem::is_regular_file(path, error)) return {&read(path, origin)};
      tried += fmt::format("{}\"{}\"{}", tried.empty() ? "" : ", ", path.string(),
                           std::filesystem::is_directory(path, error) ? " (a folder)" : "");
    }
    return {nullptr, fmt::format("cannot find the included file; tried {}; add its folder with -I", tried)};
  }

  void expand(const SourceFile& file, LineOrigin includedAt, int depth) {
    const int inclusion = static_cast<int>(result_.map.inclusions.size());
    result_.map.inclusions.push_back({file.pieces, includedAt});
    for (size_t at = 0; at < file.lines.size(); ++at) {
      const SourceLine& line = file.lines[at];
      const LineOrigin origin{inclusion, line.index};
      spend(line.text.size() + 1, origin);
      if (line.kind == LineKind::Include) {
        include(line, file.folder, origin, depth);
      } else if (line.kind == LineKind::Mistake) {
        report({origin, std::string(line.mistake), std::string(line.name)});
      } else if (line.kind == LineKind::Version && guards_.isReached()) {
        readVersion(line, origin);
      } else if (line.kind == LineKind::Guard && guards_.isDefined(line.name)) {
        at = line.endif;
      } else {
        guards_.follow(line);
        emit(line.text, origin);
      }
    }
  }

  // An #include that is met again while it is being read is a cycle, unless a guard ends it. One around the line
  // itself hides the #error from the driver. One further on needs a second reading to show.
  [[nodiscard]] bool closesCycle(const SourceLine& line, const Target& target) const {
    const bool mayMeetGuard = !line.isConditional && guards_.openConditionals() > target.conditionalsAtEntry;
    return target.readings > (mayMeetGuard ? 1 : 0);
  }

  [[nodiscard]] bool addsNothing(const SourceFile& file) const {
    const std::vector<SourceLine>& lines = file.lines;
    return !lines.empty() && lines[0].endif + 1 == lines.size() && lines[0].kind == LineKind::Guard &&
           guards_.isDefined(lines[0].name);
  }

  void include(const SourceLine& line, const Path& folder, LineOrigin origin, int depth) {
    const auto [entry, isNew] = targets_.try_emplace(&line);
    Target& target = entry->second;
    if (isNew) target = find(line.name, folder, origin);
    if (!target.file) return report({origin, target.whyNot, std::string(line.name)});
    if (addsNothing(*target.file)) return;
    if (closesCycle(line, target)) {
      return report(
          {origin, fmt::format("\"{}\" is included in a cycle; add #pragma once or an #ifndef guard", line.name)});
    }
    if (depth == limits::kIncludeDepth) {
      return report({origin, fmt::format("includes nest deeper than the limit of {}", limits::kIncludeDepth)});
    }
    if (target.readings++ == 0) target.conditionalsAtEntry = guards_.openConditionals();
    expand(*target.file, origin, depth + 1);
    --target.readings;
  }

  void readVersion(const SourceLine& line, LineOrigin origin) {
    const std::vector<Token> tokens = tokenize(line.text);
    const std::string number(tokens[2].text);
    const std::string_view profile = tokens[2].isEnd() ? "" : tokens[3].text;
    const bool needsProfile = isListed(number, "300 310 320");
    if (isListed(number, "110 120 130 140 150 330 400 410 420 430 440 450 460")) {
      fail(origin, fmt::format("#version {} is desktop GLSL, and glshot runs GLSL ES; use \"#version {}\"", number,
                               number < "130"   ? "100"
                               : number < "400" ? "300 es"
                                                : "320 es"));
    }
    if (!needsProfile && number != "100") fail(origin, "unknown #version; use 100, 300 es, 310 es or 320 es");
    if (profile != (needsProfile ? "es" : "")) {
      fail(origin, fmt::format("this version is written \"#version {}{}\"", number, needsProfile ? " es" : ""));
    }
    if (hasVersion_ && std::stoi(number) != result_.declared.version) {
      fail(origin, fmt::format("the shader already has #version {}", result_.declared.version));
    }
    result_.declared.version = std::stoi(number);
    hasVersion_ = true;
  }

  // Under an #if, only the driver's preprocessor can tell whether the mistake counts.
  void report(Mistake mistake) {
    if (guards_.isReached()) fail(mistake.origin, mistake.message, mistake.culprit);
    spend(mistake.message.size(), mistake.origin);
    emit(fmt::format("#error {}{}", kMistakeMarker, result_.mistakes.size()), mistake.origin);
    result_.mistakes.push_back(std::move(mistake));
  }

  void spend(size_t bytes, LineOrigin origin) {
    spentBytes_ += bytes;
    if (spentBytes_ <= limits::kShaderBytes) return;
    fail(origin, fmt::format("with its includes, the shader is larger than the limit of {} MiB",
                             limits::kShaderBytes / limits::kMebibyte));
  }

  void emit(std::string_view line, LineOrigin origin) {
    result_.text.append(line).push_back('\n');
    result_.map.lines.push_back(origin);
  }

  [[noreturn]] void fail(LineOrigin origin, std::string_view message, std::string_view culprit = {}) const {
    throw Error({result_.map.errorAt(origin, message, culprit)});
  }

  std::span<const Path> includeFolders_;
  InputFiles& inputs_;
  std::map<Identity, SourceFile> files_;
  std::unordered_map<const SourceLine*, Target> targets_;
  Guards guards_;
  ShaderSource result_;
  size_t spentBytes_ = 0;
  bool hasVersion_ = false;
};

}  // namespace

ShaderSource expandIncludes(std::vector<SourcePiece> pieces, const std::optional<Path>& path, const Path& folder,
                            std::span<const Path> includeFolders, InputFiles& inputs,
                            std::span<const std::string> predefined) {
  return Expander(includeFolders, inputs, predefined).run(std::move(pieces), path, folder);
}

}  // namespace glshot::glsl
