#include "glsl/program.h"

#include <algorithm>

#include "glsl/passes/rewrite.h"
#include "glsl/portable.h"

namespace glshot {
namespace {

using glsl::Rewrite;

// Where a stage came into each language, and the end of the names of the extensions that bring it earlier.
struct StageOrigin {
  Stage stage;
  int es;
  int desktop;
  std::string_view extension;
};

constexpr std::array kStageOrigins{StageOrigin{Stage::TessControl, 320, 400, "_tessellation_shader"},
                                   StageOrigin{Stage::TessEvaluation, 320, 400, "_tessellation_shader"},
                                   StageOrigin{Stage::Geometry, 320, 150, "_geometry_shader"},
                                   StageOrigin{Stage::Compute, 310, 430, "_compute_shader"}};

void requireVersionWithStage(const ShaderSource& shader) {
  const auto* origin = std::ranges::find(kStageOrigins, shader.stage, &StageOrigin::stage);
  if (origin == kStageOrigins.end() || shader.version.isAtLeast(origin->es, origin->desktop)) return;
  const auto bringsStage = [&](std::string_view name) { return name.ends_with(origin->extension); };
  if (std::ranges::any_of(shader.tree->source.extensions, bringsStage)) return;
  const bool isEs = shader.version.isEs;
  throw badInput(shader.placeOfVersion(), "a {} shader needs \"#version {}\" or later as its first line",
                 nameOf(shader.stage), GlslVersion{isEs ? origin->es : origin->desktop, isEs}.name());
}

void checkStage(const ShaderSource& shader, const ShaderSource& first) {
  const GlslVersion version = shader.version;
  if (shader.facts.isParsed && !shader.facts.hasMain) {
    throw badInput(shader.where, "the shader has no main function; add \"void main() {{ ... }}\"");
  }
  requireVersionWithStage(shader);
  requireOneDialect(shader, first);
  // Desktop stages of any versions can be linked.
  if (version == first.version || !version.isEs) return;
  throw badInput(shader.where,
                 "the {} shader is #version {} but the {} shader ({}) is #version {}; give both the same #version, "
                 "which is 100 where there is none",
                 nameOf(shader.stage), version.name(), nameOf(first.stage), first.where.describe(),
                 first.version.name());
}

// Desktop GLSL gives precisions no meaning.
bool roundsFloats(const ProgramSource& source, const ShaderSource& shader) {
  return source.precision == PrecisionMode::Mobile && shader.version.isEs && !shader.isStock;
}

// Whether it draws the same with the depth and stencil tests before its fragment shader.
bool mayTestEarly(const ProgramSource& source) {
  const ShaderFacts& facts = source.find(Stage::Fragment)->facts;
  if (source.inspection.traces()) return !facts.writesDepth;  // such a draw writes no depth or stencil
  return !source.masksAlpha && !facts.failure && !facts.discards && !facts.writesDepth && !facts.writesSampleMask &&
         !facts.writesMemory && !facts.fetchesFramebuffer;
}

class Preparer {
 public:
  // `channel` is null for text that is only compiled, to see whether it is valid.
  Preparer(const ProgramSource& source, const ProgramOptions& options, ChannelPlan* channel)
      : source_(source), options_(options), channel_(channel) {
    if (channel != nullptr && channel->words > 0) storageBindings_.next = kChannelBinding + 1;
  }

  PreparedStage prepare(const SharedShader& shader, GlslVersion version, bool renamesAll, bool isProbed) {
    Rewrite rewrite(*shader->tree, shader->facts, version, source_.precision != PrecisionMode::Declared);
    glsl::enableExtensions(rewrite);
    glsl::setPrecision(rewrite);
    glsl::renameClashes(rewrite, renamesAll);
    if (shader->tree->main != nullptr) rewriteTree(rewrite, *shader, isProbed);
    return print(rewrite, shader);
  }

  // With only what makes the driver accept a shader that WebGL accepts.
  static PreparedStage prepareAsWritten(const SharedShader& shader) {
    Rewrite rewrite(*shader->tree, shader->facts, shader->version, false);
    glsl::enableExtensions(rewrite);
    if (shader->tree->source.followsOwnText()) glsl::setPrecision(rewrite);  // as its host does
    glsl::renameClashes(rewrite, false);
    if (shader->tree->main != nullptr) glsl::translateEs100(rewrite);
    return print(rewrite, shader);
  }

 private:
  static PreparedStage print(Rewrite& rewrite, const SharedShader& shader) {
    auto [text, lines] = rewrite.print();
    return {shader, std::move(text), std::move(lines)};
  }

  // The order is that of what they add before and after main. Where two wrap one expression, the later goes outside.
  void rewriteTree(Rewrite& rewrite, const ShaderSource& shader, bool isProbed) {
    glsl::spellOutConversions(rewrite);
    glsl::translateEs100(rewrite);
    glsl::promoteNarrowResults(rewrite);
    glsl::layOutBlocks(rewrite, storageBindings_);
    if (roundsFloats(source_, shader) && !rewrite.version.isEs100()) glsl::roundNarrowFloats(rewrite);
    glsl::dropAsserts(rewrite);
    // Before the guards, so that it sees what the user's code gives them.
    if (channel_ != nullptr && !source_.inspection.isEmpty() && !shader.isStock && !shader.facts.failure)
      glsl::inspect(rewrite, *channel_, isProbed, rewrite.stage == Stage::Fragment && mayTestEarly(source_));
    glsl::settleUndefinedCalls(rewrite);
    glsl::clampIndices(rewrite);
    if (options_.hideZeroDivisors) glsl::hideZeroDivisors(rewrite);
    if (rewrite.stage == Stage::Fragment) {
      glsl::routeFragmentInputs(rewrite, options_.tiled);
      glsl::routeFragmentColor(rewrite);
      glsl::placeOutputs(rewrite);
      glsl::keepFetchedOutputs(rewrite);
      if (options_.keepStores) glsl::keepStoresBeforeDiscard(rewrite);
      if (options_.clampOutput) glsl::clampOutput(rewrite);
    }
    if (rewrite.stage == Stage::Geometry) glsl::emitToOwnLayer(rewrite);
    glsl::setBuiltInOutputs(rewrite, options_.setPointSize && feedsRasteriser(rewrite.stage));
    glsl::zeroVariables(rewrite);
    glsl::deferGlobalInitialisers(rewrite);
    if (source_.masksAlpha) glsl::applyAlphaMask(rewrite);
    if (source_.isUpsideDown) glsl::turnUpsideDown(rewrite, feedsRasteriser(rewrite.stage));
    if (options_.tiled && feedsRasteriser(rewrite.stage)) glsl::moveIntoTile(rewrite);
    if (isProbed) glsl::probeLoops(rewrite);
  }

  [[nodiscard]] bool feedsRasteriser(Stage stage) const {
    const ShaderSource* last = source_.lastBeforeFragment();
    return last != nullptr && last->stage == stage;
  }

  const ProgramSource& source_;
  const ProgramOptions& options_;
  ChannelPlan* channel_;
  glsl::StorageBindings storageBindings_;
};

// Stages that are linked apart must agree exactly, in precision too.
bool feedsExactly(const ProgramSource& source) {
  const ShaderFacts& vertex = source.stages.front()->facts;
  const ShaderSource& fragment = *source.stages.back();
  const auto isInputBlock = [](const glsl::Declaration* global) {
    return global->storage == glsl::Storage::In && global->variables.empty();
  };
  return fragment.version.isEs && !fragment.facts.failure &&
         std::ranges::none_of(fragment.tree->globals, isInputBlock) &&
         std::ranges::all_of(fragment.facts.inputs, [&](const DeclaredName& input) {
           return source.precision != PrecisionMode::Declared && input.qualifiers.empty() && input.isRead &&
                  findDeclared(vertex.outputs, input.name) != nullptr;
         });
}

template <typename Predicate>
bool anyStage(const ProgramSource& source, Predicate holds) {
  return std::ranges::any_of(source.stages,
                             [&](const SharedShader& shader) { return shader->facts.failure || holds(shader->facts); });
}

// The first versions with storage blocks. The compatibility profile keeps all that older desktop versions have.
GlslVersion versionForChannel(const GlslVersion& version) {
  return version.isEs ? std::max(version, GlslVersion{310}) : GlslVersion{std::max(version.number, 430), false, true};
}

}  // namespace

void requireOneDialect(const ShaderSource& shader, const ShaderSource& first) {
  if (shader.version.isEs == first.version.isEs) return;
  const auto describe = [](const ShaderSource& one) {
    return fmt::format("{} ({}version {})", one.version.isEs ? "GLSL ES" : "desktop GLSL",
                       one.tree->source.versionLine ? "#" : "it has no #version, so it is ", one.version.name());
  };
  throw badInput(shader.placeOfVersion(),
                 "this {} shader is {}, but the {} shader {} is {}; the shaders of one scene are all ES or all desktop",
                 nameOf(shader.stage), describe(shader), nameOf(first.stage), first.where.describe(), describe(first));
}

PreparedProgram prepareProgram(const ProgramSource& source, const ProgramOptions& options) {
  // A stock stage follows the user's version, so a mistake in that is the user's stage's.
  const auto users = std::ranges::find_if(source.stages, [](const SharedShader& shader) { return !shader->isStock; });
  std::set<Stage> probed;
  std::optional<GlslVersion> raised;
  GlslVersion newest = source.stages.front()->version;
  for (const SharedShader& shader : source.stages) {
    if (!shader->isStock) checkStage(*shader, **users);
    if (!shader->isStock && source.mustBePortable) requirePortable(*shader);
    if (options.probeLoops &&
        glsl::needsLoopProbe(*shader->tree, source.precision == PrecisionMode::High || !shader->version.isEs))
      probed.insert(shader->stage);
    // ES 1.00's gl_FragColor is mediump, and Mesa 25 rounds it.
    const bool needsWideOutput =
        options.hasWideTarget && source.precision == PrecisionMode::High && shader->version.isEs100();
    const GlslVersion needed = roundsFloats(source, *shader) || needsWideOutput
                                   ? glsl::versionFromEs300(*shader->tree)
                                   : glsl::versionForExtensions(*shader->tree);
    newest = std::max(newest, needed);
    if (needed != shader->version) raised = newest;
  }
  const auto lacksChannel = [](const SharedShader& shader) { return !shader->version.isAtLeast(310, 430); };
  const bool needsChannel = !probed.empty() || !source.inspection.isEmpty();
  if (needsChannel && std::ranges::any_of(source.stages, lacksChannel)) raised = versionForChannel(newest);
  // Only a whole tree can be translated.
  if (raised &&
      std::ranges::any_of(source.stages, [](const SharedShader& one) { return one->tree->main == nullptr; })) {
    raised.reset();
    probed.clear();
  }

  const auto channel = std::make_shared<ChannelPlan>(ChannelPlan{source.inspection});
  if (!probed.empty() || !source.inspection.isEmpty()) channel->allocate(0);
  Preparer preparer(source, options, channel.get());
  Preparer asDeclared(source, options, nullptr);
  PreparedProgram program{.channel = channel};
  for (const SharedShader& shader : source.stages) {
    program.stages.push_back(
        preparer.prepare(shader, raised.value_or(shader->version), raised.has_value(), probed.contains(shader->stage)));
    if (shader->isStock || (!raised && !source.mustBePortable)) continue;
    program.asDeclared.push_back(source.mustBePortable ? Preparer::prepareAsWritten(shader)
                                                       : asDeclared.prepare(shader, shader->version, false, false));
  }
  program.vertexIsShareable = source.fullScreen && !options.tiled && feedsExactly(source);
  return program;
}

const ShaderSource* ProgramSource::find(Stage stage) const {
  const auto found = std::ranges::find(stages, stage, &ShaderSource::stage);
  return found == stages.end() ? nullptr : found->get();
}

const ShaderSource* ProgramSource::lastBeforeFragment() const {
  return stages.size() > 1 ? stages[stages.size() - 2].get() : nullptr;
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
