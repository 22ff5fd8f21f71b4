#include "glsl/program.h"

#include <algorithm>
#include <deque>

#include "glsl/passes/rewrite.h"

namespace glshot {
namespace {

using glsl::Rewrite;
using glsl::Token;

std::string versionName(int version) { return version == 100 ? "100" : fmt::format("{} es", version); }

void checkStages(const ProgramSource& source) {
  for (const SharedShader& shader : {source.vertex, source.fragment, source.compute}) {
    if (!shader || shader->declared.hasMain || shader->mentions("main")) continue;
    throw badInput(shader->where, "the shader has no main function; add \"void main() {{ ... }}\"");
  }
  if (source.compute) {
    if (source.compute->declared.version >= 310) return;
    throw badInput(source.compute->where, "a compute shader needs \"#version 310 es\" or later as its first line");
  }
  const int vertex = source.vertex->declared.version;
  const int fragment = source.fragment->declared.version;
  if (vertex == fragment) return;
  throw badInput(source.fragment->where,
                 "the fragment shader is #version {} but the vertex shader ({}) is #version {}; give both the same "
                 "#version, which is 100 where there is none",
                 versionName(fragment), source.vertex->where.describe(), versionName(vertex));
}

std::string defineLines(const ProgramSource& source, const SharedShader& shader) {
  std::string lines;
  if (!shader->isStock) {
    for (const auto& [name, value] : source.defines) {
      std::string line = fmt::format("#define {} {}", name, value);
      std::ranges::replace(line, '\n', ' ');
      lines += glsl::clean(line).text;
    }
  } else if (shader == source.fragment) {
    // The user's vertex shader need not write these.
    if (source.vertex->mentions("v_color")) lines += "#define HAS_COLOR\n";
    if (source.vertex->mentions("v_texcoord1")) lines += "#define HAS_TEXCOORD1\n";
  }
  return lines;
}

// Scenes bind by name, and OpenGL ES cannot change a block's binding after linking. Left alone, all the blocks that
// state none would share binding 0. Of several bindings in one declaration, the last counts.
void assignStorageBindings(Rewrite& rewrite, std::vector<std::string_view>& blocks) {
  for (const glsl::Declaration& block : rewrite.globals) {
    if (!block.body || !block.type->previous()->is("buffer") || rewrite.writtenVersion < 310) continue;
    const auto index = std::ranges::find(blocks, block.type->text) - blocks.begin();
    if (index == std::ssize(blocks)) blocks.push_back(block.type->text);
    rewrite.edits.insertBefore(block.type->previous(),
                               fmt::format("layout(binding = {}) ", index + (index >= kLoopProbeBinding)));
  }
}

void moveIntoTile(Rewrite& rewrite) {
  rewrite.prelude += fmt::format(
      "uniform vec4 {0};\n"
      "void glshot_moveIntoTile() {{ gl_Position.xy = gl_Position.xy * {0}.xy + gl_Position.w * {0}.zw; }}\n",
      kTileTransformUniform);
  rewrite.finish += "glshot_moveIntoTile();\n";
}

void setPointSize(Rewrite& rewrite) {
  rewrite.prelude += "void glshot_setPointSize() { gl_PointSize = 1.0; }\n";
  rewrite.start += "glshot_setPointSize();\n";
}

void runSteps(Rewrite& rewrite, bool highPrecision, const ProgramOptions& options) {
  const bool isFragment = rewrite.stage == Stage::Fragment;
  glsl::numberLines(rewrite);
  glsl::rewriteExtensions(rewrite);
  glsl::setPrecision(rewrite, highPrecision);
  if (isFragment) glsl::routeFragmentInputs(rewrite, highPrecision, options.tiled);
  glsl::raiseVersion(rewrite);
  if (isFragment) glsl::routeFragmentColor(rewrite);
  glsl::avoidMacroFaults(rewrite);
  glsl::completeFunctions(rewrite);
  glsl::setInitialValues(rewrite);
  if (options.setPointSize && rewrite.stage == Stage::Vertex && !rewrite.code.mentions("gl_PointSize"))
    setPointSize(rewrite);
  if (options.tiled && rewrite.stage == Stage::Vertex) moveIntoTile(rewrite);
  if (options.probeLoops && glsl::hasLoop(rewrite.code)) glsl::probeLoops(rewrite);
}

PreparedStage assemble(Rewrite& rewrite) {
  std::string ending;
  if (!rewrite.start.empty() || !rewrite.finish.empty()) {
    rewrite.edits.replaceWord("main", fmt::format("{}main", glsl::kRenamePrefix));
    ending = fmt::format("void main() {{\n{}{}main();\n{}}}\n", rewrite.start, glsl::kRenamePrefix, rewrite.finish);
  }
  PreparedStage stage{rewrite.stage, "", rewrite.source};
  stage.text = fmt::format("#version {}\n{}{}", versionName(rewrite.version), rewrite.extensions, rewrite.prelude);
  stage.sourceLines.assign(std::ranges::count(stage.text, '\n'), -1);
  const std::string& text = rewrite.syntax->text;
  const auto defines = std::count(text.begin(), text.end() - std::ssize(rewrite.source->text), '\n');
  rewrite.edits.apply(stage.text, stage.sourceLines, -static_cast<int>(defines));
  stage.text += ending;
  return stage;
}

// Stages that are linked apart must agree exactly, in precision too.
bool feedsExactly(const ProgramSource& source) {
  const ShaderInterface& declared = source.fragment->declared;
  return declared.inputs.size() == declared.inputDeclarations.size() &&
         std::ranges::all_of(declared.inputDeclarations, [&](const StageInput& input) {
           return source.highPrecision && input.arm == 0 && input.qualifiers.empty() && input.isUsed &&
                  source.vertex->mentions(input.name);
         });
}

// An input that a macro declares is unknown here, and only linking both stages together can tell that nothing feeds it.
bool macrosMayDeclareInputs(const glsl::Code& code) {
  const auto isInMacro = [](const Token* use) { return use->place == glsl::Place::Macro && !use->inParentheses; };
  return std::ranges::any_of(code.uses("in"), isInMacro) || std::ranges::any_of(code.uses("varying"), isInMacro);
}

}  // namespace

PreparedProgram prepareProgram(const ProgramSource& source, const ProgramOptions& options) {
  checkStages(source);
  std::deque<Rewrite> rewrites;
  const auto add = [&](Stage stage, const SharedShader& shader) {
    rewrites.emplace_back(stage, shader, defineLines(source, shader));
  };
  if (source.compute) {
    add(Stage::Compute, source.compute);
  } else {
    add(Stage::Vertex, source.vertex);
    add(Stage::Fragment, source.fragment);
  }

  int version = rewrites.front().writtenVersion;
  for (const Rewrite& rewrite : rewrites) {
    if (glsl::needsVersion300(rewrite.code)) version = std::max(version, 300);
    if (options.probeLoops && glsl::hasLoop(rewrite.code)) version = std::max(version, 310);
  }
  PreparedProgram program;
  std::vector<std::string_view> storageBlocks;
  for (Rewrite& rewrite : rewrites) {
    rewrite.version = version;
    runSteps(rewrite, source.highPrecision, options);
    assignStorageBindings(rewrite, storageBlocks);
    program.stages.push_back(assemble(rewrite));
  }
  program.vertexIsShareable =
      source.fullScreen && !options.tiled && feedsExactly(source) && !macrosMayDeclareInputs(rewrites.back().code);
  return program;
}

std::string userName(std::string_view driverName) {
  std::string name(driverName);
  for (size_t at = 0; (at = name.find(glsl::kRenamePrefix, at)) != std::string::npos;) {
    name.erase(at, glsl::kRenamePrefix.size());
  }
  return name;
}

int ProgramSource::timesMentioned(std::string_view identifier) const {
  int times = 0;
  for (const SharedShader& shader : {vertex, fragment, compute})
    times = std::max(times, shader ? shader->timesMentioned(identifier) : 0);
  for (const auto& [name, value] : defines) times += value.find(identifier) != std::string::npos ? 1 : 0;
  return times;
}

}  // namespace glshot
