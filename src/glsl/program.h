#pragma once

#include <string>
#include <vector>

#include "glsl/shader.h"

// From the user's shaders to the text that the driver compiles, and from the driver's logs back to the user's lines.
namespace glshot {

struct ProgramSource {
  std::vector<SharedShader> stages;  // in the order of Stage
  bool highPrecision = true;
  bool fullScreen = false;  // the vertex stage came from fullScreenVertexShader
  bool masksAlpha = false;  // see kMaskTexture

  // Null where there is no such stage.
  [[nodiscard]] const ShaderSource* find(Stage stage) const;

  // Whether code that can run reads, or writes, that uniform, sampler or storage block. True where a stage could not
  // be analysed.
  [[nodiscard]] bool mayRead(std::string_view name) const;
  [[nodiscard]] bool mayWrite(std::string_view storageBlock) const;
};

// What the driver or the surface needs.
struct ProgramOptions {
  bool probeLoops = false;        // the driver cuts loops short, and has ES 3.1
  bool hideZeroDivisors = false;  // it leaves out a division by a constant zero
  bool setPointSize = false;      // to 1, as llvmpipe does by itself; GL leaves an unwritten one undefined
  bool tiled = false;
};

// A program that masks alpha drops a fragment where the alpha of this sampler2D, at the vec2 attribute, times that of
// the vec4 attribute is below the float.
constexpr std::string_view kMaskTexture = "glshot_maskTexture";
constexpr std::string_view kMaskCoordinates = "glshot_maskCoordinates";
constexpr std::string_view kMaskColor = "glshot_maskColor";
constexpr std::string_view kMaskCutoff = "glshot_maskCutoff";

// vec2, added to gl_FragCoord.xy in a tiled program.
constexpr std::string_view kTileOffsetUniform = "glshot_tileOffset";
// vec4: a tiled program ends with gl_Position.xy = gl_Position.xy * t.xy + gl_Position.w * t.zw.
constexpr std::string_view kTileTransformUniform = "glshot_tileTransform";
// A bool that must stay false, as GL starts it.
constexpr std::string_view kNeverUniform = "glshot_never";

// A probed program has this storage block, which the renderer fills with two uints: 2 and 0. The second becomes
// non-zero when an invocation spends its loop budget: it has one bit for each Stage.
// The user's storage blocks are each given a binding of their own, never this one: ask the program for it.
constexpr std::string_view kLoopProbeBlock = "glshot_LoopProbe";
constexpr int kLoopProbeBinding = 15;

struct PreparedStage {
  SharedShader source;
  std::string text;
  std::vector<uint32_t> lines;  // for each line of `text`, the line of the source's LineMap
};

struct PreparedProgram {
  std::vector<PreparedStage> stages;
  // Where `stages` are in a later version than they were written in: the user's stages in their own. The driver must
  // accept these first, since the version that a shader declares decides what is valid.
  std::vector<PreparedStage> asDeclared;
  // The vertex stage feeds every input of the fragment stage and has no uniforms, so it can be linked apart and
  // shared by all programs with the same vertex text.
  bool vertexIsShareable = false;
};

PreparedProgram prepareProgram(const ProgramSource& source, const ProgramOptions& options);

// Any text of the driver's, with the user's names where rewriting had to change them.
std::string userName(std::string_view driverName);

Error compileError(const PreparedStage& stage, std::string_view driverLog);
Error linkError(std::span<const PreparedStage> stages, std::string_view driverLog);

}  // namespace glshot
