#include "load/read/image_replacer.h"

#include <algorithm>

#include "load/read/vocabulary.h"

namespace glshot {

const Json& ImageReplacer::over(const Json* earlier, const Json& given) {
  const bool isLeftAlone = earlier != nullptr && bindsTarget(*earlier) && !bindsTarget(given) && !given.isNull();
  if (!isLeftAlone) used_.insert(&given);
  if (isLeftAlone && std::ranges::count(unused_, &given) == 0) unused_.push_back(&given);
  if (earlier == nullptr || earlier == &given || earlier->isString() || given.isNull()) return given;
  const auto [entry, isNew] = merged_.try_emplace({earlier, &given});
  if (isNew) {
    entry->second = merged(*earlier, given);
    entry->second.key = given.key;
  }
  return entry->second;
}

Json ImageReplacer::merged(const Json& earlier, const Json& given) {
  if (earlier.isList() && given.isList()) {
    Json list = given;
    const size_t shared = std::min(earlier.items().size(), list.items().size());
    for (size_t index = 0; index < shared; ++index)
      list.children[index] = merged(earlier.items()[index], given.items()[index]);
    return list;
  }
  if (!earlier.isObject() || !(given.isString() || given.isObject()) || bindsTarget(given)) return given;
  if (bindsTarget(earlier)) return earlier;
  Json texture = given.isString() ? given.makeObject("file", given) : given;
  texture.keyOffset = given.keyOffset;
  for (const Json& setting : earlier.members()) {
    // These two say how numbers are to be read, so new numbers must bring their own.
    if (texture.find("data") != nullptr && (setting.key == "format" || setting.key == "flipY")) continue;
    const bool isKept = std::ranges::count(keys::kTextureSettings, setting.key) > 0 &&
                        std::ranges::count(texture.children, setting.key, &Json::key) == 0;
    if (isKept) texture.append(setting);
  }
  return texture;
}

void ImageReplacer::beginDraws() {
  used_.clear();
  unused_.clear();
}

Diagnostics ImageReplacer::warnings() const {
  Diagnostics warnings;
  for (const Json* given : unused_) {
    if (!used_.contains(given)) warnings.push_back(targetLeftAlone(*given));
  }
  return warnings;
}

bool bindsTarget(const Json& texture) { return texture.find("target") != nullptr; }

Diagnostic targetLeftAlone(const Json& given) {
  return warning(given.keyWhere(), "this image is not used: \"{}\" samples a target, which an image does not replace",
                 given.key);
}

}  // namespace glshot
