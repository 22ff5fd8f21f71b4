#include "load/read/passes.h"

#include <algorithm>
#include <set>

#include "base/limits.h"
#include "load/read/draws.h"
#include "load/read/key_uses.h"
#include "load/shading/glass.h"

namespace glshot {
namespace {

constexpr Color kOpaqueBlack{0, 0, 0, 1};
constexpr size_t kOutput = SIZE_MAX;

// Nothing for false.
std::optional<Color> readClear(const Json& value) {
  if (value.isFalse()) return std::nullopt;
  if (value.isBool()) throw wrongValue(value, "a colour, or false");
  return readColor(value);
}

std::array<int, 3> readDispatch(const Json& value) {
  std::array<int, 3> groups{1, 1, 1};
  const std::vector<Json>& items = readItems(value, 1, 3, "[x, y, z] work groups");
  for (size_t axis = 0; axis < items.size(); ++axis) groups.at(axis) = readInt(items[axis], 1);
  return groups;
}

void checkDrawnTogether(const Scene& scene, const Target& first, const Target& other, const Json& name) {
  if (&first == &other) throw badInput(name.where(), "the target \"{}\" is listed twice", other.name);
  for (const Size output : scene.sizes) {
    const Size a = first.sizeFor(output);
    const Size b = other.sizeFor(output);
    if (a == b) continue;
    throw badInput(name.where(), "targets drawn together need one size, but \"{}\" is {}x{} and \"{}\" is {}x{}",
                   first.name, a.width, a.height, other.name, b.width, b.height);
  }
  if (first.samples != other.samples || first.cube != other.cube) {
    throw badInput(name.where(), "targets drawn together need the same \"{}\", but \"{}\" and \"{}\" differ",
                   first.cube != other.cube ? "cube" : "samples", first.name, other.name);
  }
}

void readTargetsAndFaces(const SceneBuilder& builder, const Settings& settings, Pass& pass) {
  const Scene& scene = builder.scene;
  const Json* target = settings.findOwn("target");
  for (const Json* name : target != nullptr ? oneOrSeveral(*target) : std::vector<const Json*>{}) {
    const size_t index = builder.target(*name);
    for (const size_t earlier : pass.targets)
      checkDrawnTogether(scene, scene.targets[earlier], scene.targets[index], *name);
    pass.targets.push_back(index);
  }
  const bool isCube = target != nullptr && scene.targets[pass.targets.front()].cube;
  const Json* faces = settings.findOwn("face");
  if (faces == nullptr) {
    if (isCube) throw badInput(target->where(), "a pass onto a cube target needs a \"face\", from 0 to 5");
    return;
  }
  if (!isCube) throw badInput(faces->keyWhere(), R"("face" needs a "target" that has "cube": true)");
  std::set<int> distinct;
  for (const Json* face : oneOrSeveral(*faces)) distinct.insert(readInt(*face, 0, 5));
  pass.faces.assign(distinct.begin(), distinct.end());
}

// A scene that is its own pass has no one line, so its messages point at what it draws.
Location placeOfOnlyPass(const Settings& settings, const Location& scene) {
  for (const std::string_view key : {"shaders", "attributes"}) {
    if (!settings.names(key).empty()) return settings.names(key).begin()->second.value->keyWhere();
  }
  for (const std::string_view key : {"vertices", "indices", "mesh", "dispatch"}) {
    if (const Json* value = settings.find(key)) return value->keyWhere();
  }
  return scene;
}

class PassReader {
 public:
  PassReader(SceneBuilder& builder, const SceneSettings& settings, TextureReader& textures, const ShadersBelow& ofCalls)
      : builder_(builder),
        mistakes_(builder.mistakes),
        scene_(settings),
        draws_(builder, textures),
        ofCalls_(ofCalls) {}

  void readAll() {
    builder_.read(scene_.all.find("clear"), outputClear_, readClear);
    builder_.scene.background = outputClear_.value_or(kOpaqueBlack);
    const Json* passes = scene_.all.find("passes");
    if (passes == nullptr) {
      sceneDispatches_ = scene_.all.find("dispatch") != nullptr;
      readPass(scene_.all, placeOfOnlyPass(scene_.all, builder_.scene.where), true);
      return;
    }
    for (const std::string_view key : keys::kPass) {
      const Json* value = scene_.all.find(key);
      if (value == nullptr || key == "clear") continue;
      mistakes_.add(badInput(value->keyWhere(), R"("{}" is not inherited; put it in one of the "passes")", key));
    }
    sceneDispatches_ =
        std::ranges::any_of(passes->items(), [](const Json& pass) { return pass.find("dispatch") != nullptr; });
    ShadersBelow below = readEach(*passes, [&](const Json& object) { return readListedPass(object); });
    below.add(ofCalls_);
    checkNamesMeet(scene_.all, below, mistakes_);
  }

 private:
  // Reads the passes or draws of a list, and gathers their shaders.
  template <typename ReadOne>
  ShadersBelow readEach(const Json& list, const ReadOne& readOne) {
    ShadersBelow below;
    const bool isList = attempt(mistakes_, [&] {
      checkDrawCount(list.items().size(), builder_.scene);
      for (const Json& object : list.items()) {
        if (!attempt(mistakes_, [&] { below.add(readOne(object)); })) below.isIncomplete = true;
      }
    });
    below.isIncomplete |= !isList;
    return below;
  }

  ShadersBelow readListedPass(const Json& object) {
    checkLevelKeys(object, {keys::kPass, keys::kDraw}, mistakes_);
    return readPass(scene_.all.nested(object, mistakes_), object.where(), false);
  }

  ShadersBelow readListedDraw(const Settings& pass, const Json& object, OpenPass& open) {
    checkLevelKeys(object, {keys::kDraw}, mistakes_);
    const Settings settings = pass.nested(object, mistakes_);
    ShadersBelow used = readDraw(settings, object.where(), open);
    checkNamesMeet(settings, used, mistakes_);
    return used;
  }

  ShadersBelow readPass(const Settings& settings, const Location& where, bool isWholeScene) {
    OpenPass open{.pass = {.where = where}, .sceneDispatches = sceneDispatches_};
    Pass& pass = open.pass;
    builder_.read(settings.findOwn("repeat"), pass.repeat, readInt, 1, limits::kRepeats);
    if (const Json* dispatch = settings.findOwn("dispatch")) {
      builder_.read(dispatch, pass.dispatch.emplace(), readDispatch);
      forbidSurfaceKeys(settings, isWholeScene);
    } else {
      attempt(mistakes_, [&] { readTargetsAndFaces(builder_, settings, pass); });
      resolveClear(isWholeScene && pass.targets.empty() ? nullptr : settings.findOwn("clear"), pass);
    }
    if (pass.targets.empty() || !builder_.scene.targets[pass.targets.front()].size)
      open.pixelScale = builder_.pixelScale;

    const Json* draws = settings.findOwn("draws");
    const auto readListed = [&](const Json& object) { return readListedDraw(settings, object, open); };
    ShadersBelow below = draws == nullptr ? readDraw(settings, where, open) : readEach(*draws, readListed);
    if (isWholeScene) below.add(ofCalls_);
    checkNamesMeet(settings, below, mistakes_);
    open.cameras.finish(builder_);
    builder_.scene.passes.push_back(std::move(pass));
    return below;
  }

  ShadersBelow readDraw(Settings settings, const Location& where, OpenPass& open) {
    for (const Json* names : scene_.forcedNames) settings.layMember(*names, scene_.replacer.get());
    const size_t earlier = open.pass.draws.size();
    ShadersBelow used = draws_.read(settings, where, open);
    if (mistakes_.empty()) {
      const DrawOutcome outcome{settings, std::span(open.pass.draws).subspan(earlier), open.pass.dispatch.has_value(),
                                used.hasBuiltIn};
      builder_.keyUses.noteDraw(outcome, builder_.scene.timeline, scene_.own.find("frames"));
    }
    return used;
  }

  void forbidSurfaceKeys(const Settings& settings, bool isWholeScene) {
    for (const std::string_view key : {"target", "face", "clear"}) {
      const Json* value = settings.findOwn(key);
      if (value == nullptr || (isWholeScene && key == "clear")) continue;
      mistakes_.add(
          badInput(value->keyWhere(), R"("{}" does not go with "dispatch": a compute pass draws on no surface)", key));
    }
  }

  // By default, the frame's first pass onto a surface clears it.
  void resolveClear(const Json* written, Pass& pass) {
    const std::vector<size_t> targets = pass.targets.empty() ? std::vector{kOutput} : pass.targets;
    const std::vector<int> faces = pass.faces.empty() ? std::vector{0} : pass.faces;
    std::vector<std::pair<size_t, int>> drawnBefore;
    for (size_t location = 0; location < targets.size(); ++location) {
      for (const int face : faces) {
        if (!drawnOn_.emplace(targets[location], face).second) drawnBefore.emplace_back(location, face);
      }
    }
    const bool isFirstOnOutput = pass.targets.empty() && drawnBefore.empty();
    if (written != nullptr) {
      builder_.read(written, pass.clear, readClear);
      pass.clearsEachRepeat = true;
      const bool isOverridden = scene_.all.find("clear") != scene_.own.find("clear");
      if (isFirstOnOutput && pass.clear && isOverridden) pass.clear = outputClear_;
    } else if (isFirstOnOutput) {
      pass.clear = outputClear_;
    } else if (drawnBefore.size() < targets.size() * faces.size()) {
      pass.clear = Color{};
      pass.leftUncleared = std::move(drawnBefore);
    }
  }

  SceneBuilder& builder_;
  ErrorList& mistakes_;
  const SceneSettings& scene_;
  DrawReader draws_;
  const ShadersBelow& ofCalls_;
  std::optional<Color> outputClear_ = kOpaqueBlack;
  bool sceneDispatches_ = false;
  std::set<std::pair<size_t, int>> drawnOn_;  // targets and faces
};

}  // namespace

void readPasses(SceneBuilder& builder, const SceneSettings& settings, TextureReader& textures,
                const ShadersBelow& ofCalls) {
  settings.replacer->beginDraws();
  PassReader(builder, settings, textures, ofCalls).readAll();
  arrangeTransparency(builder.scene);
  std::ranges::copy(settings.replacer->warnings(), std::back_inserter(builder.scene.warnings));
}

}  // namespace glshot
