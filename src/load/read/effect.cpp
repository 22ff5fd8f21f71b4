#include "load/read/effect.h"

namespace glshot {
namespace {

std::vector<double> readDirection(const Json& value) {
  std::vector<double> direction;
  for (const Json& item : readItems(value, 3, 3, "a direction, [x, y, z], or false"))
    direction.push_back(readNumber(item));
  if (direction != std::vector<double>(3)) return direction;
  throw badInput(value.where(), "\"light\" needs a direction, and [0, 0, 0] has none; false turns it off");
}

}  // namespace

Effect readEffect(const Json* object, ErrorList& mistakes) {
  Effect effect;
  Color color{1, 1, 1, 1};
  std::vector<double> light(3);
  double ambient = 0.25;
  if (object != nullptr) {
    Fields fields(*object, keys::kEffect, mistakes);
    fields.read("color", color, readColor);
    fields.read("ambient", ambient, readNumber, 0, 1);
    fields.read("combine", effect.combine, readWord, words::kCombines);
    if (const Json* given = object->find("light"); given != nullptr && given->isBool()) {
      effect.lit = readBool(*given);
    } else {
      fields.read("light", light, readDirection);
    }
  }
  const auto set = [&](std::string_view name, std::vector<double> numbers) {
    effect.uniforms[std::string(name)] = std::make_shared<Value>(Value{Animated::constant(std::move(numbers))});
  };
  set(kEffectColor, {color.begin(), color.end()});
  set(kEffectLight, light);
  set(kEffectAmbient, {ambient});
  return effect;
}

}  // namespace glshot
