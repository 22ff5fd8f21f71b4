#include "load/read/read_scene.h"

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "load/read/checks.h"
#include "load/read/key_uses.h"
#include "load/read/resources.h"
#include "load/read/timeline.h"

namespace glshot {
namespace {

constexpr Size kDefaultSize{512, 512};
constexpr Size kAnySize{limits::kOutputSide, limits::kOutputSide};

Size sizeOfSampler(const Json& name, const Settings& settings, TextureReader& textures) {
  if (!looksLikeName(name.text)) throw wrongValue(name, "[width, height]");
  return textures.sizeOf(textureNamedBy(name, settings));
}

// Before --scale and --fit. `clip` is the one that the scene follows, if any.
std::vector<Size> writtenSizes(const SceneBuilder& builder, const SceneSettings& settings, TextureReader& textures,
                               const MediaClip* clip) {
  const Json* size = settings.all.find("size");
  if (const bool isTheJobs = size != settings.own.find("size"); !isTheJobs) {
    std::vector<Size> sizes;
    for (const OrSampler<Size>& option : builder.overrides.sizes) {
      const auto* sampler = std::get_if<std::string>(&option);
      const Json place = placeNamed("--size");
      sizes.push_back(sampler == nullptr
                          ? std::get<Size>(option)
                          : sizeOfSampler(place.makeObject("size", place.makeString(*sampler)).require("size"),
                                          settings.all, textures));
    }
    if (!sizes.empty()) return sizes;
    if (clip != nullptr) return {clip->size};
  }
  if (size == nullptr) return {kDefaultSize};
  return {size->isString() ? sizeOfSampler(*size, settings.all, textures) : readSize(*size)};
}

// Returns the size, before scaling, that holds the scene as written and each of the run's sizes.
Size readSizes(SceneBuilder& builder, const SceneSettings& settings, TextureReader& textures, const MediaClip* clip) {
  const Overrides& options = builder.overrides;
  const Json* own = settings.own.find("size");
  Size canvas = own == nullptr ? kDefaultSize : own->isString() ? kAnySize : readSize(*own);
  const Json* size = settings.all.find("size");
  const Location where = size != nullptr && options.sizes.empty() ? size->where() : builder.scene.where;

  const std::vector<Size> written = writtenSizes(builder, settings, textures, clip);
  builder.scene.isNamedBySize = written.size() > 1;
  for (const Size unscaled : written) {
    canvas = {std::max(canvas.width, unscaled.width), std::max(canvas.height, unscaled.height)};
    if (builder.onlySize && unscaled != written.at(*builder.onlySize)) continue;
    double scale = options.scale.value_or(1);
    if (options.fit) {
      scale = std::min({scale, 1.0 * options.fit->width / unscaled.width, 1.0 * options.fit->height / unscaled.height});
    }
    checkSurfaceSize(scaled(unscaled, scale), "the output", where);
    builder.scene.sizes.push_back(scaled(unscaled, scale));
    builder.pixelScale = scale;
  }
  return canvas;
}

}  // namespace

void readScene(SceneBuilder& builder, const SceneSettings& settings) {
  Scene& scene = builder.scene;
  ErrorList& mistakes = builder.mistakes;
  const Settings& all = settings.all;
  builder.read(all.find("samples"), scene.samples, readSamples);
  builder.read(all.find("opaque"), scene.opaque, readBool);
  builder.read(all.find("precision"), builder.precision, readWord, words::kPrecisions);
  if (const Json* targets = all.find("targets")) attempt(mistakes, [&] { readTargets(builder, *targets); });
  if (const Json* buffers = all.find("buffers")) attempt(mistakes, [&] { readBuffers(builder, *buffers); });

  TextureReader textures(builder, settings.samplerSettings, settings.hostSampling);
  const MediaClip* clip = readTimeline(builder, settings, textures);
  Size canvas = kAnySize;
  attempt(mistakes, [&] { canvas = readSizes(builder, settings, textures, clip); });
  checkTargetSizes(builder);
  attempt(mistakes, [&] { checkSceneMemory(scene); });
  CallReader calls(builder, all);
  attempt(mistakes, [&] { readPasses(builder, settings, textures, calls.shaders()); });
  attempt(mistakes, [&] { readAudio(builder, all, textures); });
  attempt(mistakes, [&] { readChecks(builder, settings, canvas, calls); });
  attempt(mistakes, [&] { calls.addPass(textures); });
  textures.reportIdleSettings();
  if (mistakes.empty()) builder.keyUses.noteScene(builder, all);
}

}  // namespace glshot
