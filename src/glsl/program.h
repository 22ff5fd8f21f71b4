#pragma once

#include <map>
#include <string>
#include <vector>

#include "glsl/source/source.h"

// From the user's shaders to the text that the driver compiles, and from the driver's logs back to the user's lines.
namespace glshot {

// A vertex and a fragment shader, or a compute shader.
struct ProgramSource {
  SharedShader vertex;
  SharedShader fragment;
  SharedShader compute;
  std::map<std::string, std::string> defines;
  bool highPrecision = true;
  bool fullScreen = false;  // `vertex` came from fullScreenVertexShader

  // The most times that one stage mentions an identifier, with the defines. Once is a declaration that nothing uses.
  [[nodiscard]] int timesMentioned(std::string_view identifier) const;
};

struct ProgramOptions {
  bool probeLoops = false;  // the driver cuts loops short, and has ES 3.1
  bool tiled = false;
  bool setPointSize = false;  // to 1, as llvmpipe does by itself; GL leaves an unwritten one undefined
};

// vec2, added to gl_FragCoord.xy in a tiled program.
constexpr std::string_view kTileOffsetUniform = "glshot_tileOffset";
// vec4: a tiled program ends with gl_Position.xy = gl_Position.xy * t.xy + gl_Position.w * t.zw.
constexpr std::string_view kTileTransformUniform = "glshot_tileTransform";

// A probed program has this storage block, which the renderer fills with two uints: 2 and 0. The second becomes
// non-zero when an invocation spends its loop budget: bit 0, 1 or 2 for the Stage.
// The user's storage blocks are each given a binding of their own, never this one: ask the program for it.
constexpr std::string_view kLoopProbeBlock = "glshot_LoopProbe";
constexpr int kLoopProbeBinding = 15;

struct PreparedStage {
  Stage stage;
  std::string text;
  SharedShader source;
  std::vector<int> sourceLines;  // for each line of `text`, its index in source->map.lines, or negative
};

struct PreparedProgram {
  std::vector<PreparedStage> stages;  // vertex then fragment, or compute
  // The vertex stage feeds every input of the fragment stage and has no uniforms, so it can be linked apart and
  // shared by all programs with the same vertex text.
  bool vertexIsShareable = false;
};

PreparedProgram prepareProgram(const ProgramSource& source, const ProgramOptions& options);

// The user's name for a uniform or attribute that the driver reports, where rewriting had to change it.
std::string userName(std::string_view driverName);

Error compileError(const PreparedStage& stage, std::string_view driverLog);
Error linkError(const PreparedProgram& program, std::string_view driverLog);

}  // namespace glshot
