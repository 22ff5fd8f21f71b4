#include "load/read/timeline.h"

#include <algorithm>
#include <cmath>

#include "base/limits.h"
#include "base/text.h"

namespace glshot {
namespace {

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

Settings::Names allTextures(const Settings& settings) {
  Settings::Names all = settings.names("textures");
  collectTextures(settings.find("passes"), all);
  collectTextures(settings.find("draws"), all);
  return all;
}

const Playback* playbackOf(const TextureBinding& binding) {
  return binding.source && binding.source->playback ? &*binding.source->playback : nullptr;
}

bool namesSampler(const Json* value) { return value != nullptr && value->isString() && looksLikeName(value->text); }

const Playback& clipNamedBy(const Json& name, const Settings& settings, TextureReader& textures) {
  const TextureBinding& binding = *textures.binding(textureNamedBy(name, settings));
  if (binding.unavailable) throw Error(*binding.unavailable);
  if (const Playback* playback = playbackOf(binding)) return *playback;
  throw badInput(name.where(), "\"{}\" names the sampler \"{}\", whose texture is no clip or sound", name.key,
                 name.text);
}

// The first with pictures, by its sampler's name, or else the first sound.
const Playback* firstClipOf(const Settings& settings, TextureReader& textures) {
  const Playback* sound = nullptr;
  for (const auto& [name, entry] : settings.names("textures")) {
    const Playback* playback = entry.value->isList() ? nullptr : playbackOf(*textures.binding(*entry.value));
    if (playback != nullptr && !playback->clip->isSound()) return playback;
    if (sound == nullptr) sound = playback;
  }
  return sound;
}

double readSceneRate(const Json& value, const Settings& settings, TextureReader& textures) {
  if (!namesSampler(&value)) return readRate(value);
  const MediaClip& clip = *clipNamedBy(value, settings, textures).clip;
  if (!clip.isSound()) return clip.times.rate;
  throw badInput(value.where(), R"("fps" names the sampler "{}", whose texture is a sound and has no frames)",
                 value.text);
}

// Those that start within `seconds`, less the first `skipped`, and at least one.
int framesWithin(double seconds, double fps, int skipped, const Location& where) {
  constexpr double kRounding = 1e-3;  // of a frame, so that 29.97 and 30000/1001 agree on a short clip
  const double frames = std::max(std::ceil(seconds * fps - kRounding) - skipped, 1.0);
  if (frames <= limits::kFrames) return static_cast<int>(frames);
  throw badInput(where, "{} s are more than the limit of {} frames", seconds, limits::kFrames);
}

// `leader` is the clip to follow where nothing else is said.
void readFrameCount(Timeline& timeline, const Settings& settings, const Playback* leader, const Location& scene) {
  const Settings::Entry frames = settings.entry("frames");
  const Settings::Entry duration = settings.entry("duration");
  if (duration.value != nullptr && frames.value != nullptr && duration.layer == frames.layer)
    throw badInput(duration.value->where(), "a duration and a number of frames say the same; give one of them");
  if (duration.layer > frames.layer) {
    timeline.frames = framesWithin(readPositive(*duration.value), timeline.fps, 0, duration.value->where());
  } else if (frames.value != nullptr && !namesSampler(frames.value)) {
    timeline.frames = readInt(*frames.value, 1, limits::kFrames);
  } else if (leader != nullptr) {
    const double left = leader->clip->times.seconds - leader->start - timeline.startSeconds;
    timeline.frames = framesWithin(left, timeline.fps, timeline.firstFrame, scene);
  }
  if (timeline.firstFrame + timeline.frames <= limits::kFrames) return;
  throw badInput(settings.find("firstFrame")->where(), "the last frame would be number {}, past the limit of {}",
                 timeline.firstFrame + timeline.frames - 1, limits::kFrames - 1);
}

const Playback* firstSoundOf(const Scene& scene) {
  for (const Pass& pass : scene.passes) {
    for (const Draw& draw : pass.draws) {
      for (const auto& [name, binding] : draw.textures) {
        const Playback* playback = binding ? playbackOf(*binding) : nullptr;
        if (playback != nullptr && playback->clip->soundStream) return playback;
      }
    }
  }
  return nullptr;
}

Playback readSound(const Json& value, SceneBuilder& builder, const Settings& settings, TextureReader& textures) {
  if (!value.isString()) throw wrongValue(value, R"(a file, a sampler's name or "none")");
  const bool isSampler =
      allTextures(settings).contains(value.text) ||
      (namesSampler(&value) && value.text.find_first_of("./") == std::string::npos && isGone(readPath(value)));
  Playback playback = isSampler ? clipNamedBy(value, settings, textures)
                                : Playback{openClip(readPath(value), 1, builder.files, value.where()), 0, false};
  if (playback.clip && playback.clip->soundStream) return playback;
  throw badInput(value.where(), "\"{}\" has no sound, or is in a format that glshot does not know",
                 (playback.clip ? playback.clip->name : readPath(value)).string());
}

}  // namespace

const Json& textureNamedBy(const Json& name, const Settings& settings) {
  const Settings::Names all = allTextures(settings);
  if (const auto found = all.find(name.text); found != all.end()) return *found->second.value;
  std::vector<std::string> known;
  for (const auto& entry : all) known.emplace_back(entry.first);
  throw badInput(
      name.where(), R"("{}" names the sampler "{}", which has no texture{})", name.key, name.text,
      known.empty() ? fmt::format("; bind one with --texture {}=FILE", name.text) : suggestion(name.text, known));
}

// The rate comes before any other texture is read, since numbered images take it.
const MediaClip* readTimeline(SceneBuilder& builder, const SceneSettings& scene, TextureReader& textures) {
  const Settings& settings = scene.all;
  Timeline& timeline = builder.scene.timeline;
  builder.read(settings.find("firstFrame"), timeline.firstFrame, readInt, 0, limits::kFrames - 1);
  builder.read(settings.find("time"), timeline.startSeconds, readNumber, -kLargestFloat, kLargestFloat);
  builder.read(settings.find("fps"), timeline.fps,
               [&](const Json& value) { return readSceneRate(value, settings, textures); });
  const Playback* first = nullptr;
  attempt(builder.mistakes, [&] {
    const Json* frames = settings.find("frames");
    const Playback* leader = namesSampler(frames) ? &clipNamedBy(*frames, settings, textures) : nullptr;
    if (leader == nullptr && scene.followsClip) leader = firstClipOf(settings, textures);
    if (leader != nullptr && !leader->clip->isSound() && settings.find("fps") == nullptr)
      timeline.fps = leader->clip->times.rate;
    readFrameCount(timeline, settings, leader, builder.scene.where);
    if (scene.followsClip) first = firstClipOf(settings, textures);
  });
  return first != nullptr && !first->clip->isSound() ? first->clip.get() : nullptr;
}

void readAudio(SceneBuilder& builder, const Settings& settings, TextureReader& textures) {
  const Json* value = settings.find("audio");
  if (value != nullptr && value->isString() && value->text == "none") return;
  std::optional<Playback>& track = builder.scene.audio;
  if (value != nullptr) {
    track = readSound(*value, builder, settings, textures);
  } else if (const Playback* first = firstSoundOf(builder.scene)) {
    track = *first;
  }
  if (!builder.overrides.writesSound) track.reset();
}

}  // namespace glshot
