#pragma once

#include <string>
#include <vector>

#include "glsl/passes/edits.h"
#include "glsl/program.h"
#include "glsl/syntax/syntax.h"

// The steps that turn one stage into the driver's text, which is laid out as:
//   #version, `extensions`, `prelude`, the user's code with `edits`, and a main that runs `start`, the user's,
//   `finish`.
namespace glshot::glsl {

// Put before a name of the user's that would collide with a keyword or a built-in function.
constexpr std::string_view kRenamePrefix = "glshot_user_";

// In an #error, before the name of a required extension that the driver lacks.
constexpr std::string_view kMissingExtensionMarker = "glshot_lacks_";

constexpr std::string_view kDerivatives = "dFdx dFdy fwidth";

struct Rewrite {
  Rewrite(Stage shaderStage, const SharedShader& shader, const std::string& defineLines)
      : stage(shaderStage),
        source(shader),
        writtenVersion(shader->declared.version),
        version(writtenVersion),
        syntax(defineLines.empty() ? shader->syntax : std::make_shared<const Syntax>(defineLines + shader->text)),
        code(syntax->code),
        globals(syntax->globals),
        edits(code) {}

  [[nodiscard]] bool isRaisedFrom100() const { return writtenVersion == 100 && version > 100; }

  const Stage stage;
  const SharedShader source;
  const int writtenVersion;
  int version;                                 // what the driver is told
  const std::shared_ptr<const Syntax> syntax;  // of the defines and the user's code
  const Code& code;
  const std::vector<Declaration>& globals;

  Edits edits;
  std::string extensions;
  std::string prelude;  // out of reach of the user's macros
  std::string start;    // within their reach, so only calls to glshot's own functions
  std::string finish;
};

// Whether ES 1.00 code uses a WebGL extension that drivers lack, and that is part of ES 3.00.
bool needsVersion300(const Code& code);
bool hasLoop(const Code& code);

// In the order in which they run. Those that change words come before those that repeat the user's words.
void numberLines(Rewrite& rewrite);
void rewriteExtensions(Rewrite& rewrite);
void setPrecision(Rewrite& rewrite, bool high);
void routeFragmentInputs(Rewrite& rewrite, bool high, bool tiled);
void raiseVersion(Rewrite& rewrite);
void routeFragmentColor(Rewrite& rewrite);
void avoidMacroFaults(Rewrite& rewrite);
void completeFunctions(Rewrite& rewrite);
void setInitialValues(Rewrite& rewrite);
void probeLoops(Rewrite& rewrite);

}  // namespace glshot::glsl
