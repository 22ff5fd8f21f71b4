#pragma once

#include <string>
#include <vector>

#include "glsl/inspect/channel.h"
#include "glsl/passes/added_names.h"
#include "glsl/shader.h"

// From the user's shaders to the text that the driver compiles, and from the driver's logs back to the user's lines.
namespace glshot {

// What becomes of mediump and lowp.
enum class PrecisionMode {
  High,      // 32 bits
  Declared,  // the driver's choice
  Mobile,    // floats are rounded to 16 bits
};

struct ProgramSource {
  std::vector<SharedShader> stages;  // in the order of Stage
  PrecisionMode precision = PrecisionMode::High;
  bool fullScreen = false;    // the vertex stage came from fullScreenVertexShader
  bool masksAlpha = false;    // see kMaskTexture
  bool isUpsideDown = false;  // y = -1 and gl_FragCoord.y = 0 are at the top
  bool mustBePortable = false;
  Inspection inspection;

  // Null where there is no such stage.
  [[nodiscard]] const ShaderSource* find(Stage stage) const;
  [[nodiscard]] const ShaderSource* lastBeforeFragment() const;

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
  bool keepStores = false;        // it loses those before a discard
  bool tiled = false;
  bool clampOutput = false;
  bool hasWideTarget = false;  // of 32-bit floats
};

struct PreparedStage {
  SharedShader source;
  std::string text;
  std::vector<uint32_t> lines;  // for each line of `text`, the line of the source's LineMap
};

struct PreparedProgram {
  std::vector<PreparedStage> stages;
  // Where `stages` are in a later version than they were written in: the user's stages in their own. The driver must
  // accept these first, since the version that a shader declares decides what is valid. Those of a portable program
  // are always here, as they were written.
  std::vector<PreparedStage> asDeclared;
  // The vertex stage feeds every input of the fragment stage and has no uniforms, so it can be linked apart and
  // shared by all programs with the same vertex text.
  bool vertexIsShareable = false;
  std::shared_ptr<const ChannelPlan> channel;
};

// Bad input if one is GLSL ES and the other is desktop GLSL.
void requireOneDialect(const ShaderSource& shader, const ShaderSource& first);

PreparedProgram prepareProgram(const ProgramSource& source, const ProgramOptions& options);

Error compileError(const PreparedStage& stage, std::string_view driverLog);
Error linkError(std::span<const PreparedStage> stages, std::string_view driverLog);

}  // namespace glshot
