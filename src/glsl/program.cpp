#include "glsl/program.h"

#include <algorithm>

#include "glsl/passes/rewrite.h"

namespace glshot {
namespace {

using glsl::Rewrite;

void checkStage(const ShaderSource& shader, const ShaderSource& first) {
  const GlslVersion version = shader.version;
  if (!version.isEs) {
    const glsl::Preprocessed& source = shader.tree->source;
    source.lines.fail(
        source.versionLine.value_or(glsl::kOwnLine),
        fmt::format("#version {} is desktop GLSL, and glshot runs GLSL ES; use \"#version {}\"", version.number,
                    version.number < 130   ? "100"
                    : version.number < 400 ? "300 es"
                                           : "320 es"));
  }
  if (shader.facts.isParsed && !shader.facts.hasMain) {
    throw badInput(shader.where, "the shader has no main function; add \"void main() {{ ... }}\"");
  }
  if (shader.stage == Stage::Compute && version.number < 310) {
    throw badInput(shader.where, "a compute shader needs \"#version 310 es\" or later as its first line");
  }
  if (version == first.version) return;
  throw badInput(shader.where,
                 "the {} shader is #version {} but the {} shader ({}) is #version {}; give both the same #version, "
                 "which is 100 where there is none",
                 nameOf(shader.stage), version.name(), nameOf(first.stage), first.where.describe(),
                 first.version.name());
}

class Preparer {
 public:
  Preparer(const ProgramSource& source, const ProgramOptions& options) : source_(source), options_(options) {}

  PreparedStage prepare(const SharedShader& shader, GlslVersion version, bool isProbed) {
    Rewrite rewrite(*shader->tree, shader->facts, version, source_.highPrecision);
    glsl::enableExtensions(rewrite);
    glsl::setPrecision(rewrite);
    glsl::renameClashes(rewrite);
    if (shader->tree->main != nullptr) rewriteTree(rewrite, isProbed);
    auto [text, lines] = rewrite.print();
    return {shader, std::move(text), std::move(lines)};
  }

 private:
  // The order is that of what they add before and after main. Their edits compose in any order.
  void rewriteTree(Rewrite& rewrite, bool isProbed) {
    glsl::translateEs100(rewrite);
    glsl::promoteNarrowResults(rewrite);
    glsl::layOutBlocks(rewrite, storageBindings_);
    glsl::settleUndefinedCalls(rewrite);
    glsl::clampIndices(rewrite);
    if (options_.hideZeroDivisors) glsl::hideZeroDivisors(rewrite);
    if (rewrite.stage == Stage::Fragment) {
      glsl::routeFragmentInputs(rewrite, options_.tiled);
      glsl::routeFragmentColor(rewrite);
      glsl::keepFetchedOutputs(rewrite);
    }
    glsl::setBuiltInOutputs(rewrite, options_.setPointSize);
    glsl::zeroVariables(rewrite);
    glsl::deferGlobalInitialisers(rewrite);
    if (source_.masksAlpha) glsl::applyAlphaMask(rewrite);
    if (options_.tiled && feedsRasteriser(rewrite.stage)) glsl::moveIntoTile(rewrite);
    if (isProbed) glsl::probeLoops(rewrite);
  }

  [[nodiscard]] bool feedsRasteriser(Stage stage) const {
    const std::vector<SharedShader>& stages = source_.stages;
    return stages.size() > 1 && stages[stages.size() - 2]->stage == stage;
  }

  const ProgramSource& source_;
  const ProgramOptions& options_;
  glsl::StorageBindings storageBindings_;
};

// Stages that are linked apart must agree exactly, in precision too.
bool feedsExactly(const ProgramSource& source) {
  const ShaderFacts& vertex = source.stages.front()->facts;
  const ShaderSource& fragment = *source.stages.back();
  const auto isInputBlock = [](const glsl::Declaration* global) {
    return global->storage == glsl::Storage::In && global->variables.empty();
  };
  return !fragment.facts.failure && std::ranges::none_of(fragment.tree->globals, isInputBlock) &&
         std::ranges::all_of(fragment.facts.inputs, [&](const DeclaredName& input) {
           return source.highPrecision && input.qualifiers.empty() && input.isRead &&
                  findDeclared(vertex.outputs, input.name) != nullptr;
         });
}

template <typename Predicate>
bool anyStage(const ProgramSource& source, Predicate holds) {
  return std::ranges::any_of(source.stages,
                             [&](const SharedShader& shader) { return shader->facts.failure || holds(shader->facts); });
}

}  // namespace

PreparedProgram prepareProgram(const ProgramSource& source, const ProgramOptions& options) {
  // A stock stage follows the user's version, so a mistake in that is the user's stage's.
  const auto users = std::ranges::find_if(source.stages, [](const SharedShader& shader) { return !shader->isStock; });
  std::set<Stage> probed;
  GlslVersion version = source.stages.front()->version;
  for (const SharedShader& shader : source.stages) {
    if (!shader->isStock) checkStage(*shader, **users);
    if (options.probeLoops && glsl::needsLoopProbe(*shader->tree, source.highPrecision)) probed.insert(shader->stage);
    version = std::max(version, glsl::versionForExtensions(*shader->tree));
  }
  if (!probed.empty()) version = std::max(version, GlslVersion{310});
  // Only a whole tree can be translated.
  if (std::ranges::any_of(source.stages, [](const SharedShader& shader) { return shader->tree->main == nullptr; })) {
    version = source.stages.front()->version;
    if (version.number < 310) probed.clear();
  }

  Preparer preparer(source, options);
  PreparedProgram program;
  for (const SharedShader& shader : source.stages) {
    program.stages.push_back(preparer.prepare(shader, version, probed.contains(shader->stage)));
    if (version != shader->version && !shader->isStock)
      program.asDeclared.push_back(preparer.prepare(shader, shader->version, false));
  }
  program.vertexIsShareable = source.fullScreen && !options.tiled && feedsExactly(source);
  return program;
}

const ShaderSource* ProgramSource::find(Stage stage) const {
  const auto found = std::ranges::find(stages, stage, &ShaderSource::stage);
  return found == stages.end() ? nullptr : found->get();
}

bool ProgramSource::mayRead(std::string_view name) const {
  return anyStage(*this, [&](const ShaderFacts& facts) {
    return std::ranges::any_of(std::array{&facts.uniforms, &facts.samplers, &facts.storageBlocks},
                               [&](const DeclaredNames* names) {
                                 const DeclaredName* declared = findDeclared(*names, name);
                                 return declared != nullptr && declared->isRead;
                               });
  });
}

bool ProgramSource::mayWrite(std::string_view storageBlock) const {
  return anyStage(*this, [&](const ShaderFacts& facts) {
    const DeclaredName* declared = findDeclared(facts.storageBlocks, storageBlock);
    return declared != nullptr && declared->isWritten;
  });
}

}  // namespace glshot
