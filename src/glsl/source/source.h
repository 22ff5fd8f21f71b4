#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/input_files.h"
#include "glsl/source/line_map.h"

namespace glshot {

namespace glsl {
struct Syntax;
}

enum class Stage { Vertex, Fragment, Compute };

// One declaration of a shader's input.
struct StageInput {
  std::string name;
  std::string type;
  std::string qualifiers;  // those that the stage before must repeat
  int arm = 0;             // tells the arms of #if apart; 0 is outside them all
  bool isUsed = false;
};

// What a shader declares, read from its tokens without running the preprocessor: both arms of an #if count.
struct ShaderInterface {
  int version = 100;
  std::vector<std::string> uniforms;  // block members among them; no samplers
  std::vector<std::string> samplers;
  std::vector<std::string> storageBlocks;
  std::vector<std::string> readOnlyStorageBlocks;
  std::vector<std::string> inputs;
  std::vector<StageInput> inputDeclarations;
  bool macrosMayDeclare = false;
  bool hasMain = false;
  bool hasMainImage = false;
};

// A fault under an #if, which counts only if the driver's preprocessor reaches its line.
struct Mistake {
  LineOrigin origin;
  std::string message;
  std::string culprit;
};

// One shader's text with its includes expanded, and where each line came from. Immutable once made.
struct ShaderSource {
  std::string text;  // without comments, blank lines and #version
  Location where;    // the user's shader as a whole
  std::optional<Path> path;
  Path folder;  // where its includes start
  ShaderInterface declared;
  std::shared_ptr<const glsl::Syntax> syntax;
  LineMap map;
  std::vector<Mistake> mistakes;
  size_t wrapperBefore = 0;  // bytes of `text` that glshot put around the user's code
  size_t wrapperAfter = 0;
  bool isStock = false;
  bool mayBeWebGl1 = false;  // a Shadertoy shader with no #version, which may date from before the site had ES 3.00

  // Whether the name is declared as a uniform, sampler or storage block, or might be by a macro.
  [[nodiscard]] bool mayDeclare(std::string_view name) const;
  [[nodiscard]] bool mayGuardIncludes(std::string_view macro) const;
  // Whether an identifier appears in the user's own code, comments aside.
  [[nodiscard]] bool mentions(std::string_view identifier) const { return timesMentioned(identifier) > 0; }
  [[nodiscard]] int timesMentioned(std::string_view identifier) const;
};

using SharedShader = std::shared_ptr<const ShaderSource>;

SharedShader loadShader(const Path& path, std::span<const Path> includeFolders, InputFiles& files,
                        const Location& namedAt = {});

// From a scene's source lines, or a Shadertoy export's Common and pass. Includes start from `folder`.
SharedShader assembleShader(std::span<const SourcePiece> pieces, const Path& folder,
                            std::span<const Path> includeFolders, InputFiles& files);

// Reads the includes again, for a shader that will be given defines which may switch off its include guards.
SharedShader withGuardsDefined(const ShaderSource& shader, std::span<const std::string> macros,
                               std::span<const Path> includeFolders, InputFiles& files);

}  // namespace glshot
