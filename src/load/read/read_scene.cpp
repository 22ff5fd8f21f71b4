#include "load/read/read_scene.h"

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "load/read/checks.h"
#include "load/read/resources.h"

namespace glshot {
namespace {

constexpr Size kDefaultSize{512, 512};
constexpr Size kAnySize{limits::kOutputSide, limits::kOutputSide};

double readRate(const Json& value) {
  if (!value.isString()) return readPositive(value);
  const std::optional<double> rate = typedRate(value.text);
  if (rate && value.text.find('/') != std::string::npos) return *rate;
  throw wrongValue(value, R"(a number above 0, or a ratio such as "30000/1001")");
}

int readFirstFrame(const Json& value, int frames) {
  const int first = readInt(value, 0, limits::kFrames - 1);
  if (first + frames <= limits::kFrames) return first;
  throw badInput(value.where(), "the last frame would be number {}, past the limit of {}", first + frames - 1,
                 limits::kFrames - 1);
}

void readTimeline(SceneBuilder& builder, const Settings& settings) {
  Timeline& timeline = builder.scene.timeline;
  builder.read(settings.find("frames"), timeline.frames, readInt, 1, limits::kFrames);
  builder.read(settings.find("firstFrame"), timeline.firstFrame, readFirstFrame, timeline.frames);
  builder.read(settings.find("fps"), timeline.fps, readRate);
  builder.read(settings.find("time"), timeline.startSeconds, readNumber, -kLargestFloat, kLargestFloat);
}

// The textures of a list of passes or draws, and of the draws inside them. The first of a name stays.
void collectTextures(const Json* levels, Settings::Names& all) {
  if (levels == nullptr || !levels->isList()) return;
  for (const Json& level : levels->items()) {
    if (const Json* textures = level.find("textures")) {
      for (const Json& texture : textures->members()) {
        if (!texture.isNull()) all.try_emplace(texture.key, Settings::Entry{&texture});
      }
    }
    collectTextures(level.find("draws"), all);
  }
}

Size sizeOfSampler(const Json& name, const Settings& settings, TextureReader& textures) {
  Settings::Names all = settings.names("textures");
  collectTextures(settings.find("passes"), all);
  collectTextures(settings.find("draws"), all);
  if (const auto found = all.find(name.text); found != all.end()) return textures.sizeOf(*found->second.value);
  if (name.text.find_first_not_of("0123456789xX, ") == std::string::npos) throw wrongValue(name, "[width, height]");
  std::vector<std::string> known;
  for (const auto& entry : all) known.emplace_back(entry.first);
  throw badInput(
      name.where(), "\"size\" names the sampler \"{}\", which has no texture{}", name.text,
      known.empty() ? fmt::format("; bind one with --texture {}=FILE", name.text) : suggestion(name.text, known));
}

// Before --scale and --fit.
std::vector<Size> writtenSizes(const SceneBuilder& builder, const SceneSettings& settings, TextureReader& textures) {
  const Json* size = settings.all.find("size");
  const bool isTheJobs = size != settings.own.find("size");
  if (!builder.overrides.sizes.empty() && !isTheJobs) return builder.overrides.sizes;
  if (size == nullptr) return {kDefaultSize};
  return {size->isString() ? sizeOfSampler(*size, settings.all, textures) : readSize(*size)};
}

// Returns the size, before scaling, that holds the scene as written and each of the run's sizes.
Size readSizes(SceneBuilder& builder, const SceneSettings& settings, TextureReader& textures) {
  const Overrides& options = builder.overrides;
  const Json* own = settings.own.find("size");
  Size canvas = own == nullptr ? kDefaultSize : own->isString() ? kAnySize : readSize(*own);
  const Json* size = settings.all.find("size");
  const Location where = size != nullptr && options.sizes.empty() ? size->where() : builder.scene.where;

  const std::vector<Size> written = writtenSizes(builder, settings, textures);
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
  builder.read(all.find("precision"), builder.highPrecision, readWord, words::kHighPrecision);
  readTimeline(builder, all);
  if (const Json* targets = all.find("targets")) attempt(mistakes, [&] { readTargets(builder, *targets); });
  if (const Json* buffers = all.find("buffers")) attempt(mistakes, [&] { readBuffers(builder, *buffers); });

  TextureReader textures(builder);
  Size canvas = kAnySize;
  attempt(mistakes, [&] { canvas = readSizes(builder, settings, textures); });
  checkTargetSizes(builder);
  attempt(mistakes, [&] { checkSceneMemory(scene); });
  attempt(mistakes, [&] { readPasses(builder, settings, textures); });
  attempt(mistakes, [&] { readChecks(builder, settings, canvas); });
}

}  // namespace glshot
