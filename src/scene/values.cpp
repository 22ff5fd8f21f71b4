#include "scene/values.h"

#include <algorithm>
#include <cmath>

#include "scene/rig.h"

namespace glshot {
namespace {

constexpr auto kBuiltIns = std::to_array<std::pair<std::string_view, BuiltIn>>({
    {"u_resolution", BuiltIn::Resolution},
    {"u_time", BuiltIn::Time},
    {"u_delta", BuiltIn::Delta},
    {"u_frame", BuiltIn::Frame},
    {"u_mouse", BuiltIn::Mouse},
    {"u_date", BuiltIn::Date},
    {"u_modelMatrix", BuiltIn::ModelMatrix},
    {"u_viewMatrix", BuiltIn::ViewMatrix},
    {"u_projectionMatrix", BuiltIn::ProjectionMatrix},
    {"u_modelViewProjectionMatrix", BuiltIn::ModelViewProjectionMatrix},
    {"u_normalMatrix", BuiltIn::NormalMatrix},
});

// Rounding can leave a frame's time just short of the key that it is meant to fall on.
constexpr double kTimeSlack = 1e-9;

double looped(double seconds, double first, double last) {
  if (last <= first) return seconds;
  return seconds - (last - first) * std::floor((seconds - first + kTimeSlack) / (last - first));
}

}  // namespace

std::vector<double> Animated::at(double seconds) const {
  if (!components.empty()) {
    std::vector<double> value;
    value.reserve(components.size());
    for (const Animated& component : components) value.push_back(component.at(seconds).front());
    return value;
  }
  if (loop) seconds = looped(seconds, keys.front().seconds, keys.back().seconds);
  const auto later = std::ranges::upper_bound(keys, seconds + kTimeSlack, {}, &Key::seconds);
  if (later == keys.begin()) return later->value;
  const Key& earlier = *std::prev(later);
  if (later == keys.end() || ease == Ease::Step) return earlier.value;

  double share = std::max(0.0, (seconds - earlier.seconds) / (later->seconds - earlier.seconds));
  if (ease == Ease::Smooth) share = share * share * (3 - 2 * share);
  std::vector<double> value = earlier.value;
  for (size_t i = 0; i < value.size(); ++i) value[i] = std::lerp(value[i], later->value[i], share);
  return value;
}

std::partial_ordering Animated::operator<=>(const Animated& other) const {
  return std::tie(keys, ease, loop, components) <=> std::tie(other.keys, other.ease, other.loop, other.components);
}

bool Transform::isConstant() const {
  return std::ranges::all_of(steps, [](const TransformStep& step) {
    return step.rig ? step.rig->clip.tracks.empty() : step.amount.isConstant() && step.axis.isConstant();
  });
}

bool Camera::isConstant() const {
  if (fit) return fit->azimuth.isConstant() && fit->elevation.isConstant() && fit->margin.isConstant();
  const bool standsStill = mount ? mount->isConstant() : eye.isConstant() && target.isConstant() && up.isConstant();
  return standsStill && fov.isConstant() && near.isConstant() && far.isConstant() && (!ortho || ortho->isConstant());
}

std::vector<BuiltInValue> builtInsOf(const Value& value) {
  if (const auto* builtIn = std::get_if<BuiltInValue>(&value.content)) return {*builtIn};
  if (const auto* formula = std::get_if<Formula>(&value.content)) return formula->inputs;
  std::vector<BuiltInValue> all;
  const auto add = [&](const Value& part) { std::ranges::copy(builtInsOf(part), std::back_inserter(all)); };
  if (const auto* list = std::get_if<Value::List>(&value.content)) std::ranges::for_each(*list, add);
  if (const auto* members = std::get_if<Value::Members>(&value.content))
    std::ranges::for_each(*members, add, &Value::Member::value);
  return all;
}

std::shared_ptr<const Value> constantValue(std::vector<double> numbers) {
  return std::make_shared<Value>(Value{Animated::constant(std::move(numbers))});
}

std::vector<std::string> builtInNames() {
  std::vector<std::string> names;
  names.reserve(kBuiltIns.size());
  for (const auto& [name, kind] : kBuiltIns) names.emplace_back(name);
  return names;
}

std::string_view usualTypeNameOf(BuiltIn kind) {
  switch (kind) {
    case BuiltIn::Resolution:
    case BuiltIn::SamplerResolution:
    case BuiltIn::Mouse: return "vec2";
    case BuiltIn::Time:
    case BuiltIn::Delta: return "float";
    case BuiltIn::Frame:
    case BuiltIn::CubeFace: return "int";
    case BuiltIn::Date: return "vec4";
    case BuiltIn::NormalMatrix: return "mat3";
    default: return "mat4";
  }
}

std::optional<BuiltInValue> builtInNamed(std::string_view name) {
  for (const auto& [known, kind] : kBuiltIns) {
    if (known == name) return BuiltInValue{kind};
  }
  constexpr std::string_view kSuffix = "Resolution";
  if (name.size() <= kSuffix.size() || !name.ends_with(kSuffix)) return std::nullopt;
  return BuiltInValue{BuiltIn::SamplerResolution, std::string(name.substr(0, name.size() - kSuffix.size()))};
}

}  // namespace glshot
