#include <algorithm>

#include "base/atomic_file.h"
#include "base/text.h"
#include "fuzz/sandbox.h"
#include "fuzz/targets.h"
#include "glsl/program.h"
#include "glsl/shadertoy.h"
#include "glsl/stock.h"

namespace glshot::fuzz {
namespace {

// The stage that the text seems to be, with stock shaders for the rest.
ProgramSource programAround(std::string_view text, const ShaderSettings& settings) {
  const auto mentions = [&](std::string_view word) { return text.find(word) != std::string_view::npos; };
  InputFiles files;
  const ShaderText file = ShaderText::ofFile("input.frag", files);
  if (mentions("local_size_x")) return {{readShader(file, Stage::Compute, settings, files)}};
  if (mentions("gl_Position")) {
    const SharedShader vertex = readShader(file, mentions("gl_in") ? Stage::Geometry : Stage::Vertex, settings, files);
    return {{vertex, builtInFragmentShader({}, vertex.get())}};
  }
  const ShadertoyPass pass = mentions("mainCubemap") ? ShadertoyPass::Cube : ShadertoyPass::Image;
  const SharedShader fragment = readFragmentShader(file, {pass}, settings, files);
  if (mentions("v_normal")) return {{geometryVertexShader(*fragment, {.normal = true}), fragment}};
  return {.stages = {fullScreenVertexShader(*fragment), fragment}, .fullScreen = true};
}

void checkLineMap(const PreparedStage& stage) {
  const size_t lines = stage.lines.size();
  if (std::cmp_not_equal(std::ranges::count(stage.text, '\n') + 1, lines))
    throw std::logic_error("a line has no origin");
  for (const size_t line : {lines / 2, lines, lines + 1}) compileError(stage, fmt::format("0:{}(1): error: x", line));
}

void prepare(const ProgramSource& source, const ProgramOptions& options) {
  allowingErrors([&] { std::ranges::for_each(prepareProgram(source, options).stages, checkLineMap); });
}

}  // namespace

void shader(std::string_view input) {
  std::vector<std::string_view> parts = split(input, '\f');
  parts.resize(3);
  writeFile("input.frag", parts[0]);
  writeFile("a.glsl", parts[1]);
  writeFile("b.glsl", parts[2]);
  allowingErrors([&] {
    ProgramSource source = programAround(parts[0], {{{"N", "2"}}, {"../shaders/scenes"}});
    prepare(source, {.probeLoops = true, .hideZeroDivisors = true, .setPointSize = true});
    source.precision = PrecisionMode::Declared;
    prepare(source, {.probeLoops = true, .tiled = true});
    for (const Inspection& inspection :
         {Inspection{FindingKinds::all(), true, true, true}, Inspection{.debug = DebugFocus{}},
          Inspection{.debug = DebugFocus{"", 2, "x", true}}}) {
      source.inspection = inspection;
      prepare(source, {.probeLoops = true});
    }
    source.precision = PrecisionMode::Mobile;
    prepare(source, {.hideZeroDivisors = true});
    source.mustBePortable = true;
    prepare(source, {});
  });
}

}  // namespace glshot::fuzz
