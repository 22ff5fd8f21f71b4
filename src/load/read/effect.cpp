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
  effect.uniforms = {{std::string(kEffectColor), constantValue({color.begin(), color.end()})},
                     {std::string(kEffectLight), constantValue(light)},
                     {std::string(kEffectAmbient), constantValue({ambient})}};
  return effect;
}

}  // namespace glshot
