#include "load/load.h"

#include <utility>

#include "load/hosts/host.h"
#include "load/hosts/shadertoy.h"
#include "load/options.h"
#include "load/read/key_uses.h"
#include "load/read/read_scene.h"
#include "load/sources.h"
#include "load/variants.h"

namespace glshot {
namespace {

template <typename Objects>
std::vector<const Json*> pointersTo(const Objects& objects) {
  std::vector<const Json*> pointers;
  pointers.reserve(objects.size());
  for (const Json& object : objects) pointers.push_back(&object);
  return pointers;
}

void addForcedNames(const Json& layer, std::initializer_list<std::string_view> keys, SceneSettings& settings) {
  for (const std::string_view key : keys) {
    if (const Json* names = layer.find(key)) settings.forcedNames.push_back(names);
  }
}

// Lays the objects that make up one scene over one another: files, variants, then options and job.
SceneSettings layUp(std::span<const Json* const> files, std::span<const Json* const> variants,
                    std::span<const Json* const> overriding, ErrorList& mistakes) {
  SceneSettings settings;
  for (const Json* file : files) {
    checkLevelKeys(*file, {keys::kFile, keys::kScene, keys::kPass, keys::kDraw}, mistakes);
    settings.all.lay(*file, mistakes);
  }
  for (const Json* variant : variants) {
    checkLevelKeys(*variant, {keys::kScene, keys::kPass, keys::kDraw}, mistakes);
    settings.all.lay(*variant, mistakes, settings.replacer.get());
    addForcedNames(*variant, {"uniforms", "textures"}, settings);
  }
  settings.own = settings.all;
  for (const Json* layer : overriding) {
    checkLevelKeys(*layer, {keys::kJob, keys::kScene, keys::kPass, keys::kDraw}, mistakes);
    settings.all.lay(*layer, mistakes, settings.replacer.get());
    addForcedNames(*layer, {"uniforms", "textures", "defines"}, settings);
  }
  return settings;
}

// Of the export's scene, it takes only the defines.
Scene readSoundPass(const Json& soundPass, const Settings& settings, const SceneBuilder& outer) {
  Json defines = soundPass.make(Json::Kind::Object);
  for (const auto& [name, entry] : settings.names("defines")) defines.set(name, *entry.value);
  const Json withDefines = soundPass.makeObject("defines", std::move(defines));
  const Overrides overrides{.includeFolders = outer.overrides.includeFolders};
  SceneBuilder builder{.overrides = overrides,
                       .mistakes = outer.mistakes,
                       .files = outer.files,
                       .driverMacros = outer.driverMacros,
                       .keyUses = outer.keyUses,
                       .scene = {.where = outer.scene.where},
                       .isSoundPass = true,
                       .imports = outer.imports};
  readScene(builder, layUp(std::array{&soundPass, &withDefines}, {}, {}, builder.mistakes));
  return std::move(builder.scene);
}

}  // namespace

struct Document::State {
  Overrides overrides;
  Sources sources;
  std::vector<Json> overriding;  // the options, then any job
  Json samplerSettings;
  std::vector<const Json*> exported;  // the shaders of a Shadertoy export
  Variants variants;
  std::vector<std::string> suffixes;
  // --fit shrinks each --size by another factor, which viewports and checks follow, so those cannot share a Scene.
  size_t scenesOfVariant = 1;
  KeyUses keyUses;

  void findVariants();
  void read(size_t index, SceneBuilder& builder) const;
  void readExport(size_t index, SceneBuilder& builder) const;
};

void Document::State::findVariants() {
  exported = shadertoyShaders(sources.scenes.front());
  Settings merged;
  ErrorList reportedLater;
  for (size_t file = exported.empty() ? 0 : 1; file < sources.scenes.size(); ++file)
    merged.lay(sources.scenes[file], reportedLater);
  merged.lay(overriding.back(), reportedLater);
  variants = Variants(merged.find("variants"));
  if (overrides.fit && overriding.back().find("size") == nullptr)
    scenesOfVariant = std::max<size_t>(overrides.sizes.size(), 1);
  const std::vector<std::string> combinations = variants.suffixes();
  for (const std::string& shader : exported.empty() ? std::vector<std::string>(1) : shadertoySuffixes(exported)) {
    for (const std::string& combination : combinations)
      suffixes.insert(suffixes.end(), scenesOfVariant, shader + combination);
  }
}

void Document::State::read(size_t index, SceneBuilder& builder) const {
  if (scenesOfVariant > 1) builder.onlySize = index % scenesOfVariant;
  index /= scenesOfVariant;
  if (!exported.empty()) return readExport(index, builder);
  std::vector<const Json*> files = pointersTo(sources.scenes);
  const auto settingsOfFiles = [&] {
    SceneSettings settings = layUp(files, variants.chosen(index), pointersTo(overriding), builder.mistakes);
    settings.samplerSettings = &samplerSettings;
    settings.followsClip = overrides.writesFilm && sources.startsWithShader && sources.scenes.size() == 1;
    return settings;
  };
  const SceneSettings settings = settingsOfFiles();
  std::optional<Lowering> host = lowerForHost(settings.all, sources.startsWithShader, builder);
  if (!host) return readScene(builder, settings);
  files.insert(files.begin(), &host->keys);
  SceneSettings hosted = settingsOfFiles();
  if (host->sampling) hosted.hostSampling = &*host->sampling;
  builder.shaders.wrapIn(std::move(host->wrappers));
  readScene(builder, hosted);
  if (host->finish && builder.mistakes.empty()) host->finish(builder.scene);
}

void Document::State::readExport(size_t index, SceneBuilder& builder) const {
  const size_t combinations = suffixes.size() / scenesOfVariant / exported.size();
  ShadertoyMedia media{.includeFolders = {overrides.includeFolders.begin(), overrides.includeFolders.end()},
                       .extending = {sources.scenes.begin() + 1, sources.scenes.end()},
                       .overriding = overriding,
                       .files = builder.files,
                       .imports = builder.imports,
                       .warnings = builder.scene.warnings};
  const ShadertoyScenes imported = importShadertoy(*exported[index / combinations], media);
  std::vector<const Json*> files = pointersTo(media.extending);
  files.insert(files.begin(), &imported.picture);
  SceneSettings settings =
      layUp(files, variants.chosen(index % combinations), pointersTo(media.overriding), builder.mistakes);
  settings.samplerSettings = &samplerSettings;
  readScene(builder, settings);
  if (!imported.sound || !overrides.writesSound || settings.all.find("audio") != nullptr) return;
  builder.scene.audio.reset();
  builder.scene.soundPass = std::make_shared<Scene>(readSoundPass(*imported.sound, settings.all, builder));
}

Document::Document(const Input& input, const Overrides& overrides, InputFiles& files)
    : state_(std::make_unique<State>()) {
  State& state = *state_;
  state.overrides = overrides;
  state.sources = overrides.expressions.empty() ? openSources(input, files) : sourcesOfExpressions(overrides);
  state.samplerSettings = takeSamplerSettings(state.overrides, state.sources);
  state.overriding.push_back(optionsAsKeys(state.overrides));
  for (size_t base = 0; base + 1 < state.sources.scenes.size(); ++base)
    state.keyUses.noteBase(state.sources.scenes[base]);
  if (state.sources.job) {
    state.keyUses.noteJob(*state.sources.job);
    state.overriding.push_back(std::move(*state.sources.job));
  }
  state.findVariants();
  if (!state.exported.empty())
    checkKeysBesideExport(state.sources.scenes, state.overriding.back(), state.sources.mistakes);
}

Document::Document(Document&&) noexcept = default;
Document& Document::operator=(Document&&) noexcept = default;
Document::~Document() = default;

const std::vector<std::string>& Document::variants() const { return state_->suffixes; }

Diagnostics Document::idleKeyWarnings() const { return state_->keyUses.warnings(); }

Scene Document::scene(size_t variant, InputFiles& files, const DriverMacros& driverMacros) const {
  ErrorList mistakes = state_->sources.mistakes;
  SceneBuilder builder{.overrides = state_->overrides,
                       .mistakes = mistakes,
                       .files = files,
                       .driverMacros = driverMacros,
                       .keyUses = state_->keyUses,
                       .scene = {.where = state_->sources.where}};
  attempt(mistakes, [&] { state_->read(variant, builder); });
  mistakes.throwIfAny();
  builder.scene.sourceDigest = files.digest();
  return std::move(builder.scene);
}

}  // namespace glshot
