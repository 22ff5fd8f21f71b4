#include <algorithm>

#include "base/atomic_file.h"
#include "fuzz/sandbox.h"
#include "fuzz/targets.h"
#include "glsl/program.h"
#include "glsl/source/lexer.h"
#include "glsl/stock.h"

namespace glshot::fuzz {
namespace {

// The stage that the shader seems to be, with stock shaders for the rest.
ProgramSource programAround(const SharedShader& shader) {
  if (shader->mentions("local_size_x")) return {.compute = shader};
  if (shader->mentions("gl_Position")) {
    return {.vertex = shader, .fragment = builtInFragmentShader({}, shader->declared.version)};
  }
  if (shader->mentions("v_normal")) {
    return {.vertex = geometryVertexShader(*shader, {.normal = true}), .fragment = shader};
  }
  const ShadertoyPass pass = shader->mentions("mainCubemap") ? ShadertoyPass::Cube : ShadertoyPass::Image;
  const SharedShader fragment = shader->declared.hasMain ? shader : wrapShadertoy(*shader, pass, {});
  return {.vertex = fullScreenVertexShader(*fragment), .fragment = fragment, .fullScreen = true};
}

void checkLineMap(const PreparedStage& stage) {
  const auto isUnknown = [&](int line) { return line >= std::ssize(stage.source->map.lines); };
  if (std::ranges::any_of(stage.sourceLines, isUnknown)) throw std::logic_error("a line has no origin");
  const size_t lines = stage.sourceLines.size();
  for (const size_t line : {lines / 2, lines, lines + 1}) compileError(stage, fmt::format("0:{}(1): error: x", line));
}

void prepare(const ProgramSource& source, const ProgramOptions& options) {
  allowingErrors([&] { std::ranges::for_each(prepareProgram(source, options).stages, checkLineMap); });
}

}  // namespace

void shader(std::string_view input) {
  std::vector<std::string_view> parts = glsl::split(input, '\f');
  parts.resize(3);
  writeFile("input.frag", parts[0]);
  writeFile("a.glsl", parts[1]);
  writeFile("b.glsl", parts[2]);
  allowingErrors([] {
    InputFiles files;
    ProgramSource source = programAround(loadShader("input.frag", std::array<Path, 1>{"../shaders/scenes"}, files));
    prepare(source, {.probeLoops = true, .setPointSize = true});
    prepare(source, {.tiled = true});
    source.highPrecision = false;
    source.defines = {{"N", "2"}};
    prepare(source, {});
  });
}

}  // namespace glshot::fuzz
