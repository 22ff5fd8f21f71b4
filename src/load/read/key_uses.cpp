#include "load/read/key_uses.h"

#include <algorithm>

#include "base/text.h"
#include "load/json/tokens.h"
#include "load/read/vertex_sets.h"

namespace glshot {
namespace {

using BuiltIns = std::initializer_list<BuiltIn>;

bool holdsAny(const Value& value, BuiltIns kinds) {
  return std::ranges::any_of(builtInsOf(value),
                             [&](const BuiltInValue& part) { return std::ranges::count(kinds, part.kind) > 0; });
}

bool readsAny(const Draw& draw, BuiltIns kinds) {
  for (const SharedShader& shader : draw.program->stages) {
    if (shader->facts.failure) return true;
    for (const DeclaredName& uniform : shader->facts.uniforms) {
      if (!uniform.isRead || draw.uniforms.contains(uniform.name)) continue;
      const std::optional<BuiltInValue> builtIn = builtInNamed(uniform.name);
      if (builtIn && std::ranges::count(kinds, builtIn->kind) > 0) return true;
    }
  }
  return std::ranges::any_of(draw.uniforms, [&](const auto& uniform) { return holdsAny(*uniform.second, kinds); });
}

bool readsModelMatrix(const Draw& draw) {
  using enum BuiltIn;
  return readsAny(draw, {ModelMatrix, NormalMatrix, ModelViewMatrix, ModelViewProjectionMatrix});
}

bool readsCameraMatrix(const Draw& draw) {
  using enum BuiltIn;
  return readsAny(draw, {ViewMatrix, ProjectionMatrix, ModelViewMatrix, ModelViewProjectionMatrix});
}

// A stage between the vertex and the fragment shader may make any primitive of any other.
bool mayDraw(const Draw& draw, Primitive first, Primitive last) {
  if (!draw.geometry) return false;
  return draw.program->stages.size() > 2 || (draw.geometry->primitive >= first && draw.geometry->primitive <= last);
}

bool drawsLines(const Draw& draw) { return mayDraw(draw, Primitive::Lines, Primitive::LineStripAdjacency); }
bool drawsTriangles(const Draw& draw) { return mayDraw(draw, Primitive::Triangles, Primitive::TriangleStripAdjacency); }
bool drawsPatches(const Draw& draw) { return draw.geometry && draw.geometry->primitive == Primitive::Patches; }
bool hasOwnGeometry(const Draw& draw) { return draw.geometry && !draw.program->fullScreen; }
bool hasNormals(const Draw& draw) { return draw.geometry && draw.geometry->attributes.contains("a_normal"); }
bool isTextured(const Draw& draw) { return draw.textures.contains("u_tex0") || draw.textures.contains("u_tex1"); }

template <bool (*test)(const Draw&)>
bool anyDraw(const DrawOutcome& outcome) {
  return std::ranges::any_of(outcome.draws, test);
}

bool drawsMesh(const DrawOutcome& outcome) { return usesMesh(outcome.settings); }

bool shadesPhysically(const DrawOutcome& outcome) {
  return drawsMesh(outcome) && !outcome.hasBuiltInShader && outcome.settings.find("shaders", "fragment") == nullptr;
}

bool sizesPoints(const DrawOutcome& outcome) {
  return outcome.settings.find("shaders", "vertex") == nullptr &&
         std::ranges::any_of(outcome.draws, [](const Draw& draw) {
           return draw.program->stages.size() == 2 && mayDraw(draw, Primitive::Points, Primitive::Points);
         });
}

struct KeyRule {
  std::vector<std::string_view> keys;
  bool (*hasEffect)(const DrawOutcome&);
  std::string_view otherwise;
  bool isForCompute = false;
};

const std::vector<KeyRule>& keyRules() {
  static const std::vector<KeyRule> rules{
      {{"transform"},
       anyDraw<readsModelMatrix>,
       "no shader here reads a matrix that holds it, such as u_modelViewProjectionMatrix",
       true},
      {{"camera"},
       anyDraw<readsCameraMatrix>,
       "no shader here reads a matrix that holds it, such as u_modelViewProjectionMatrix",
       true},
      {{"effect"},
       [](const DrawOutcome& outcome) { return outcome.hasBuiltInShader; },
       "it sets up the built-in shader, and the draws here have a fragment shader of their own"},
      {{"primitive", "first", "count"},
       anyDraw<hasOwnGeometry>,
       "a fragment shader with no geometry covers the viewport"},
      {{"cull"},
       [](const DrawOutcome& outcome) { return anyDraw<hasOwnGeometry>(outcome) && anyDraw<drawsTriangles>(outcome); },
       "no geometry here has triangles"},
      {{"frontFace", "polygonOffset"}, anyDraw<drawsTriangles>, "no triangles are drawn here"},
      {{"lineWidth"}, anyDraw<drawsLines>, "no lines are drawn here"},
      {{"patchSize"}, anyDraw<drawsPatches>, "no patches are drawn here"},
      {{"pointSize"}, sizesPoints, "it is for points that have no vertex shader of their own"},
      {{"layout"},
       [](const DrawOutcome& outcome) { return outcome.settings.find("vertices") != nullptr; },
       R"(no draw here has "vertices")"},
      {{"animation", "up", "turntable"}, drawsMesh, R"(no draw here has a "mesh")"},
      {{"environment", "exposure", "toneMap"},
       shadesPhysically,
       R"(it is for a glTF model, or a mesh with an "environment", that has no shaders or "effect" of its own)"},
      {{"vertices", "indices", "mesh", "instances", "blend", "depth", "stencil", "viewport", "scissor", "colorMask"},
       [](const DrawOutcome&) { return true; },
       ""}};
  return rules;
}

// Empty if it does draw.
std::string_view whyNothingIsDrawn(const DrawOutcome& outcome) {
  if (outcome.isCompute) return "a compute pass draws nothing";
  return outcome.draws.empty() ? "with neither shaders nor geometry, nothing is drawn here" : "";
}

bool declaresAttribute(const Draw& draw, const std::string& name) {
  const ShaderSource* vertex = draw.program->find(Stage::Vertex);
  if (vertex == nullptr || draw.program->fullScreen) return false;
  // Data that is all there is still says how many vertices to draw.
  return vertex->facts.failure || findDeclared(vertex->facts.inputs, name) != nullptr ||
         std::ranges::none_of(vertex->facts.inputs, &DeclaredName::isRead);
}

// Those that the vertex shader could take, and does not get.
std::vector<std::string> wantedAttributes(const Draw& draw) {
  const ShaderSource* vertex = draw.program->find(Stage::Vertex);
  if (vertex == nullptr || !draw.geometry) return {};
  std::vector<std::string> names;
  if (vertex->isStock) names = {"a_color", "a_normal", "a_texcoord", "a_texcoord1"};
  for (const DeclaredName& input : vertex->facts.inputs) names.push_back(input.name);
  std::erase_if(names, [&](const std::string& name) { return draw.geometry->attributes.contains(name); });
  return names;
}

bool usesConstantColor(const Blend& blend) {
  return std::ranges::any_of(std::array{blend.src, blend.dst, blend.srcAlpha, blend.dstAlpha}, [](BlendFactor factor) {
    return factor >= BlendFactor::ConstantColor && factor <= BlendFactor::OneMinusConstantAlpha;
  });
}

// The names of the targets and of the buffers that a pass or a check uses.
std::pair<std::set<std::string>, std::set<std::string>> usedResources(const Scene& scene) {
  std::set<std::string> targets;
  std::set<std::string> buffers;
  for (const Pass& pass : scene.passes) {
    for (const size_t target : pass.targets) targets.insert(scene.targets[target].name);
    for (const Draw& draw : pass.draws) {
      for (const auto& [name, texture] : draw.textures) {
        if (texture->target) targets.insert(scene.targets[*texture->target].name);
      }
      for (const auto& [name, storage] : draw.storage) buffers.insert(scene.buffers[storage.buffer].name);
      if (!draw.geometry) continue;
      for (const auto& [name, attribute] : draw.geometry->attributes) {
        if (attribute.buffer) buffers.insert(scene.buffers[*attribute.buffer].name);
      }
    }
  }
  for (const Expectation& check : scene.expectations) {
    if (check.subject == Expectation::Subject::Target) targets.insert(scene.targets[check.index].name);
    if (check.subject == Expectation::Subject::Buffer) buffers.insert(scene.buffers[check.index].name);
  }
  return {targets, buffers};
}

}  // namespace

KeyUses::Use* KeyUses::note(const Json* key, std::string_view whyIdle) {
  // To turn something off is never a mistake.
  if (key == nullptr || key->isFalse() || key->isNull() || key->origin->isOfHost) return nullptr;
  const bool isOption = key->origin->file->name.starts_with('-') && key->origin->file->text.empty();
  if (key->keyOffset == Json::kNowhere && !isOption) return nullptr;
  const auto [entry, isNew] = uses_.try_emplace({key->origin->file.get(), key->keyOffset});
  Use& use = entry->second;
  if (isNew) use = {key->keyWhere(), key->key, std::string(whyIdle)};
  if (whyIdle.empty()) use.whyIdle.clear();
  return &use;
}

void KeyUses::noteJob(const Json& job) {
  jobLine_ = job.origin->file;
  for (const std::string_view key : {"expect", "golden", "tolerance"})
    note(job.find(key), "batch only draws; verify does the checking");
}

void KeyUses::noteLibrary(const Json* library, bool isCalled) {
  note(library, isCalled ? "" : R"(no "expect" has a "call")");
}

void KeyUses::noteDraw(const DrawOutcome& outcome, const Timeline& timeline, const Json* ownFrames) {
  const Settings& settings = outcome.settings;
  const std::string_view undrawn = whyNothingIsDrawn(outcome);
  for (const KeyRule& rule : keyRules()) {
    const bool mayApply = undrawn.empty() || (rule.isForCompute && outcome.isCompute);
    for (const std::string_view key : rule.keys) {
      if (const Json* value = settings.find(key))
        note(value, !mayApply ? undrawn : rule.hasEffect(outcome) ? "" : rule.otherwise);
    }
  }
  for (const auto& [stage, shader] : settings.names("shaders")) note(shader.value, stage == "compute" ? "" : undrawn);
  for (const auto& [name, attribute] : settings.names("attributes")) noteAttribute(*attribute.value, outcome);
  for (const auto& [name, define] : settings.names("defines")) {
    if (Use* use = note(define.value, "no shader mentions this macro")) hasDefines_ = use->isDefine = true;
  }
  if (undrawn.empty()) noteInnerKeys(outcome);

  if (const Json* during = settings.find("during"); during != nullptr && !outcome.draws.empty()) {
    const double frames = std::max<double>(timeline.firstFrame + timeline.frames, ownFrames ? ownFrames->number : 1);
    const int first = outcome.draws.back().firstFrame;
    note(during, first < frames ? "" : fmt::format("the last frame is {}, so nothing here is ever drawn", frames - 1));
  }
}

void KeyUses::noteAttribute(const Json& attribute, const DrawOutcome& outcome) {
  const auto takesIt = [&](const Draw& draw) { return declaresAttribute(draw, attribute.key); };
  if (const std::string_view undrawn = whyNothingIsDrawn(outcome);
      !undrawn.empty() || std::ranges::any_of(outcome.draws, takesIt)) {
    note(&attribute, undrawn);
    return;
  }
  const std::string hint = didYouMean(attribute.key, wantedAttributes(outcome.draws.back()));
  if (Use* use = note(&attribute, "no vertex shader here reads this attribute" + hint)) use->isSlip = !hint.empty();
}

// An entry that nothing reads is the way to skip a column, so only a likely slip counts.
void KeyUses::noteLayout(const Json& layout, const Draw& draw) {
  for (const Json& entry : layout.items()) {
    const Json& name = entry.require("name");
    if (!name.isString()) continue;
    const std::string hint = declaresAttribute(draw, name.text) ? "" : didYouMean(name.text, wantedAttributes(draw));
    Use* use = note(&name, hint.empty() ? "" : "no vertex shader here reads this attribute" + hint);
    if (use == nullptr) continue;
    use->key = name.text;
    use->isSlip = true;
  }
}

void KeyUses::noteInnerKeys(const DrawOutcome& outcome) {
  const Settings& settings = outcome.settings;
  const Draw& last = outcome.draws.back();
  const Json* layout = settings.find("layout");
  if (layout != nullptr && settings.find("vertices") != nullptr && !drawsMesh(outcome)) noteLayout(*layout, last);
  if (const Json* blend = settings.find("blend"))
    note(blend->find("color"), usesConstantColor(last.state.blend) ? "" : "no factor is a constant one");

  const Json* effect = settings.find("effect");
  if (effect == nullptr || !outcome.hasBuiltInShader) return;
  const bool isLit =
      anyDraw<hasNormals>(outcome) && (effect->find("light") == nullptr || !effect->find("light")->isFalse());
  for (const std::string_view key : {"light", "ambient"})
    note(effect->find(key), isLit ? "" : R"(nothing here is lit, which takes "a_normal" and a light)");
  note(effect->find("combine"),
       anyDraw<isTextured>(outcome) ? "" : R"(no draw here has the texture "u_tex0" or "u_tex1")");
}

void KeyUses::noteScene(const SceneBuilder& builder, const Settings& settings) {
  const Scene& scene = builder.scene;
  const auto noteEach = [&](std::string_view key, const std::set<std::string>& used) {
    if (settings.find(key) == nullptr) return;
    for (const Json& one : settings.find(key)->members())
      note(&one, used.contains(one.key) ? "" : R"(no pass, draw or "expect" names it)");
  };
  const auto [targets, buffers] = usedResources(scene);
  noteEach("targets", targets);
  noteEach("buffers", buffers);

  const bool hasGoldens = !scene.goldenFrames || !scene.goldenFrames->empty();
  const Json* tolerance = settings.find("tolerance");
  note(tolerance, hasGoldens ? "" : R"(there is no golden, and each "expect" has a "tolerance" of its own)");
  for (const std::string_view key : {"levels", "pixels"}) {
    if (tolerance != nullptr && tolerance->find("flip") != nullptr)
      note(tolerance->find(key), R"("flip" takes its place)");
  }
  if (!hasDefines_) return;
  for (const Expectation& check : scene.expectations) {
    if (check.call) noteWords(*check.where.file);
  }
  if (jobLine_ != nullptr) noteWords(*jobLine_);
  for (const auto& [path, file] : builder.files.texts()) {
    if (file) noteWords(*file);
  }
}

// A macro may well be for an arm of #if that is not taken today, so any mention counts. A scene's keys are none.
void KeyUses::noteWords(const TextFile& file) {
  if (!searchedFiles_.insert(file.name).second) return;
  const std::string& text = file.text;
  for (size_t at = 0, end = 0; at < text.size(); at = end + 1) {
    if (at > 0 && text[at - 1] == '\\') ++at;  // the letter of an escape in JSON
    for (end = at; end < text.size() && glsl::isNameCharacter(text[end]);) ++end;
    if (end == at || glsl::isDigit(text[at])) continue;
    const bool isKey = at > 0 && text[at - 1] == '"' && text[end] == '"' && text[skipJsonBlanks(text, end + 1)] == ':';
    if (!isKey) words_.emplace(text, at, end - at);
  }
}

Diagnostics KeyUses::warnings() const {
  constexpr size_t kMostShown = 20;
  std::vector<const Use*> idle;
  for (const auto& [place, use] : uses_) {
    if (use.whyIdle.empty() || (bases_.contains(use.where.file.get()) && !use.isSlip)) continue;
    if (!use.isDefine || !words_.contains(use.key.substr(0, use.key.find('(')))) idle.push_back(&use);
  }
  std::ranges::sort(idle, {}, [](const Use* use) { return std::tie(use->where.file->name, use->where.offset); });
  Diagnostics warnings;
  for (const Use* use : std::span(idle).first(std::min(idle.size(), kMostShown)))
    warnings.push_back(warning(use->where, "\"{}\" has no effect: {}", use->key, use->whyIdle));
  if (idle.size() > kMostShown)
    warnings.back().notes.push_back(fmt::format("nor have {} more keys", idle.size() - kMostShown));
  return warnings;
}

}  // namespace glshot
