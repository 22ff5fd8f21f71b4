#include "load/read/animation.h"

#include <algorithm>

#include "base/text.h"
#include "glsl/formula.h"
#include "load/json/numbers.h"
#include "load/read/fields.h"

namespace glshot {
namespace {

// How many numbers a value may have.
struct ValueShape {
  size_t fewest;
  size_t most;
  std::string_view description;
};

constexpr ValueShape kScalar{1, 1, "a number"};
constexpr ValueShape kVector{3, 3, "[x, y, z]"};
constexpr ValueShape kOffset{2, 3, "[x, y, z]"};
constexpr ValueShape kFactors{1, 3, "a number or [x, y, z]"};
constexpr ValueShape kAnyNumbers{1, SIZE_MAX, "a number, a list of numbers or a colour"};

std::vector<double> readNumbers(const Json& value, const ValueShape& shape) {
  if (value.isNumber() && shape.fewest == 1) return {readNumber(value)};
  std::vector<double> numbers;
  for (const Json& item : readItems(value, shape.fewest, shape.most, shape.description)) {
    numbers.push_back(readNumber(item));
  }
  return numbers;
}

void addKey(Animated& animated, const Json& pair, const ValueShape& shape) {
  const std::vector<Json>& parts = readItems(pair, 2, 2, "pairs of [seconds, value]");
  Animated::Key key{readNumber(parts[0])};
  if (shape.most == kAnyNumbers.most && parts[1].isString()) {
    const Color color = readColor(parts[1]);
    key.value.assign(color.begin(), color.end());
    animated.isColor = true;
  } else {
    key.value = readNumbers(parts[1], shape);
  }
  if (!animated.keys.empty()) {
    const Animated::Key& previous = animated.keys.back();
    if (key.seconds < previous.seconds) {
      throw badInput(pair.where(), "keys must be in order of time, but {} follows {}", key.seconds, previous.seconds);
    }
    if (key.value.size() != previous.value.size()) {
      throw badInput(parts[1].where(), "this key has {}, but the one before has {}",
                     counted(key.value.size(), "number"), previous.value.size());
    }
  }
  animated.keys.push_back(std::move(key));
}

Animated readKeyframes(const Json& object, const ValueShape& shape, ErrorList& mistakes) {
  Animated animated;
  Fields fields(object, keys::kKeyframes, mistakes);
  fields.read("ease", animated.ease, readWord, words::kEases);
  fields.read("loop", animated.loop, readBool);
  for (const Json& pair : readItems(fields.require("keys"), 1, SIZE_MAX, "pairs of [seconds, value]")) {
    addKey(animated, pair, shape);
  }
  fields.finish();
  return animated;
}

Animated readAnimated(const Json& value, const ValueShape& shape, ErrorList& mistakes) {
  if (value.isObject()) return readKeyframes(value, shape, mistakes);
  if (!value.isList() || std::ranges::none_of(value.items(), &Json::isObject)) {
    return Animated::constant(readNumbers(value, shape));
  }
  Animated vector;
  for (const Json& item : readItems(value, shape.fewest, shape.most, shape.description)) {
    vector.components.push_back(readAnimated(item, kScalar, mistakes));
  }
  return vector;
}

TransformStep readStep(const Json& object, ErrorList& mistakes) {
  using Kind = TransformStep::Kind;
  Fields fields(object, keys::kTransformStep, mistakes);
  const Json& amount = fields.oneOf({"scale", "rotate", "translate"});
  TransformStep step{amount.key == "scale" ? Kind::Scale : amount.key == "rotate" ? Kind::Rotate : Kind::Translate};
  const auto read = [&](const Json& value, const ValueShape& shape) { return readAnimated(value, shape, mistakes); };
  fields.read(amount.key, step.amount, read,
              step.kind == Kind::Scale    ? kFactors
              : step.kind == Kind::Rotate ? kScalar
                                          : kOffset);
  if (step.kind != Kind::Rotate) fields.forbid({"axis"}, "goes with \"rotate\"");
  fields.read("axis", step.axis, read, kVector);
  fields.finish();
  if (step.axis.isConstant() && step.axis.at(0) == std::vector<double>(3)) {
    throw badInput(object.require("axis").where(), "\"axis\" needs a direction, and [0, 0, 0] has none");
  }
  return step;
}

// An array of structs may have a member named "scale" too, but hardly that alone.
bool isTransformStep(const Json& value) {
  if (!value.isObject()) return false;
  const size_t members = value.members().size();
  if (value.find("rotate") != nullptr) return members == (value.find("axis") != nullptr ? 2 : 1);
  return members == 1 && (value.find("scale") != nullptr || value.find("translate") != nullptr);
}

Value readNamedValue(const Json& value) {
  if (value.text.starts_with('#')) return {HexColor{readColor(value)}, value.where()};
  if (auto builtIn = builtInNamed(value.text)) return {std::move(*builtIn), value.where()};
  const auto isNumber = [](std::string_view text) { return typedNumber(trimmed(text)).has_value(); };
  if (std::ranges::all_of(split(value.text, ','), isNumber)) throw wrongValue(value, "numbers without quotes");
  const auto typeOf = [](std::string_view name) {
    const std::optional<BuiltInValue> builtIn = builtInNamed(name);
    return builtIn ? usualTypeNameOf(builtIn->kind) : "";
  };
  Formula formula{readFormula(value.text, value.where(), typeOf, builtInNames())};
  for (const DeclaredName& uniform : formula.source->facts.uniforms)
    formula.inputs.push_back(builtInNamed(uniform.name).value());
  return {std::move(formula), value.where()};
}

Value readListValue(const Json& list, ErrorList& mistakes) {
  const std::vector<Json>& items = readItems(list, 1, SIZE_MAX, "a value");
  if (std::ranges::all_of(items, &Json::isNumber)) {
    return {Animated::constant(readNumbers(list, kAnyNumbers)), list.where()};
  }
  if (std::ranges::all_of(items, isTransformStep)) return {readTransform(list, mistakes), list.where()};
  Value::List values;
  for (const Json& item : items) values.push_back(readValue(item, mistakes));
  return {std::move(values), list.where()};
}

}  // namespace

bool hasKeyframes(const Json& value) {
  const Json* keys = value.find("keys");
  return keys != nullptr && (hasRows(*keys) || value.members().size() == 1);
}

Value readValue(const Json& value, ErrorList& mistakes) {
  if (value.isNull()) throw wrongValue(value, "a value");
  if (value.isBool()) return {readBool(value), value.where()};
  if (value.isString()) return readNamedValue(value);
  if (value.isList()) return readListValue(value, mistakes);
  if (value.isNumber() || hasKeyframes(value)) return {readAnimated(value, kAnyNumbers, mistakes), value.where()};
  Value::Members members;
  for (const Json& member : value.members()) members.push_back({member.key, readValue(member, mistakes)});
  return {std::move(members), value.where()};
}

Transform readTransform(const Json& steps, ErrorList& mistakes) {
  Transform transform;
  for (const Json& step : readItems(steps, 0, SIZE_MAX, R"(a list of steps, such as [{"scale": 2}])")) {
    attempt(mistakes, [&] { transform.steps.push_back(readStep(step, mistakes)); });
  }
  return transform;
}

Camera readCamera(const Json& object, ErrorList& mistakes) {
  Camera camera{.where = object.where()};
  Fields fields(object, keys::kCamera, mistakes);
  const auto read = [&](const Json& value, const ValueShape& shape) { return readAnimated(value, shape, mistakes); };
  const Json& kind = fields.oneOf({"eye", "fit", "file"});
  if (kind.key != "eye") fields.forbid({"target", "up", "fov", "near", "far", "ortho"}, "goes with \"eye\"");
  if (kind.key != "fit") fields.forbid({"azimuth", "elevation", "margin"}, "goes with \"fit\": true");
  if (kind.key == "fit") {
    if (!readBool(kind)) throw badInput(kind.where(), R"("fit" can only be true; for another view, give an "eye")");
    Fit& fit = camera.fit.emplace();
    fields.read("azimuth", fit.azimuth, read, kScalar);
    fields.read("elevation", fit.elevation, read, kScalar);
    fields.read("margin", fit.margin, read, kScalar);
  }
  fields.read("eye", camera.eye, read, kVector);
  fields.read("target", camera.target, read, kVector);
  fields.read("up", camera.up, read, kVector);
  fields.read("fov", camera.fov, read, kScalar);
  fields.read("near", camera.near, read, kScalar);
  fields.read("far", camera.far, read, kScalar);
  fields.read("ortho", camera.ortho, read, kScalar);
  if (camera.ortho) fields.forbid({"fov"}, "does not go with \"ortho\"");
  fields.finish();
  return camera;
}

}  // namespace glshot
