#include "load/read/shadertoy_inputs.h"

#include "load/read/textures.h"

namespace glshot {
namespace {

// How far a clip has played.
Animated timeOf(const TextureBinding* binding) {
  if (binding == nullptr || !binding->source || !binding->source->playback) return Animated::constant({0});
  const Playback& playback = *binding->source->playback;
  const double length = playback.clip->times.seconds;
  return {.keys = {{-playback.start, {0}}, {length - playback.start, {length}}}, .loop = playback.loop};
}

}  // namespace

ShadertoyInputs::ShadertoyInputs(const Scene& scene) : unbound_(plainTexture({1, 1}, {0, 0, 0, 255}, scene.where)) {
  const auto set = [&](std::string_view name, decltype(Value::content) content) {
    uniforms_[std::string(name)] = std::make_shared<Value>(Value{std::move(content), scene.where});
  };
  set("iResolution", BuiltInValue{BuiltIn::Resolution});
  set("iTime", BuiltInValue{BuiltIn::Time});
  set("iTimeDelta", BuiltInValue{BuiltIn::Delta});
  set("iFrame", BuiltInValue{BuiltIn::Frame});
  set("iMouse", BuiltInValue{BuiltIn::Mouse});
  set("iDate", BuiltInValue{BuiltIn::Date});
  set(kCubeFaceUniform, BuiltInValue{BuiltIn::CubeFace});
  set("iFrameRate", Animated::constant({scene.timeline.fps}));
  set("iSampleRate", Animated::constant({44100}));
}

void ShadertoyInputs::addTo(Draw& draw) const {
  draw.uniforms.insert(uniforms_.begin(), uniforms_.end());
  draw.uniforms.try_emplace("iGlobalTime", draw.uniforms.at("iTime"));
  Value::List resolutions;
  Value::List times;
  for (int channel = 0; channel < 4; ++channel) {
    const std::string name = fmt::format("iChannel{}", channel);
    const auto& binding = draw.textures.try_emplace(name, unbound_).first->second;
    times.push_back({timeOf(binding.get()), draw.where});
    if (binding == unbound_ || (binding && binding->unavailable)) {
      resolutions.push_back({Animated::constant({0, 0, 0}), draw.where});
    } else {
      resolutions.push_back({BuiltInValue{BuiltIn::SamplerResolution, name}, draw.where});
    }
  }
  draw.uniforms.try_emplace("iChannelTime", std::make_shared<Value>(Value{std::move(times), draw.where}));
  draw.uniforms.try_emplace("iChannelResolution", std::make_shared<Value>(Value{std::move(resolutions), draw.where}));
}

}  // namespace glshot
