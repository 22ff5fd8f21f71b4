#include "load/read/settings.h"

#include <algorithm>

#include "load/read/fields.h"

namespace glshot {
namespace {

bool mergesByName(std::string_view key) {
  return std::ranges::find(keys::kMergedByName, key) != keys::kMergedByName.end();
}

void put(Settings::Names& names, const Json& member, int layer) {
  if (member.isNull()) {
    names.erase(member.key);
  } else {
    names[member.key] = {&member, layer};
  }
}

// A value for all of "lights" replaces an earlier one for "lights[1].color".
void dropEarlierParts(Settings::Names& names, std::string_view whole, int layer) {
  for (auto part = names.upper_bound(whole); part != names.end() && part->first.starts_with(whole);) {
    const char next = part->first[whole.size()];
    part = (next == '[' || next == '.') && part->second.layer < layer ? names.erase(part) : std::next(part);
  }
}

// "maps[1]" also names the second item of the list "maps".
const Json* valueNamed(const Settings::Names& names, const std::string& name) {
  if (const auto found = names.find(name); found != names.end()) return found->second.value;
  const size_t bracket = name.rfind('[');
  const auto list = names.find(std::string_view(name).substr(0, bracket));
  if (list == names.end() || !list->second.value->isList()) return nullptr;
  const std::vector<Json>& items = list->second.value->items();
  const size_t index = std::strtoul(&name[bracket + 1], nullptr, 10);
  return index < items.size() ? &items[index] : nullptr;
}

}  // namespace

void Settings::lay(const Json& object, ErrorList& mistakes, ImageReplacer* replacer) {
  ++layer_;
  for (const Json& member : object.members()) {
    if (mergesByName(member.key) && !member.isObject() && !member.isNull()) {
      mistakes.add(wrongValue(member, member.key == "shaders" ? R"(an object, such as {"fragment": "a.frag"})"
                                                              : "an object of names and their values"));
    } else if (member.key == "shaders" && member.isObject()) {
      checkKeys(member, keys::kShaders, mistakes);
    }
    layMember(member, replacer);
  }
}

void Settings::layMember(const Json& member, ImageReplacer* replacer) {
  if (!mergesByName(member.key)) {
    put(values_, member, layer_);
  } else if (member.isObject()) {
    Names& names = merged_[member.key];
    const bool replacesImages = replacer != nullptr && member.key == "textures";
    for (const Json& named : member.members()) {
      if (member.key == "uniforms") dropEarlierParts(names, named.key, layer_);
      put(names, replacesImages ? replacer->over(valueNamed(names, named.key), named) : named, layer_);
    }
  } else {
    merged_.erase(member.key);
  }
}

Settings Settings::nested(const Json& object, ErrorList& mistakes) const {
  Settings inner = *this;
  inner.firstOwnLayer_ = layer_ + 1;
  inner.lay(object, mistakes);
  return inner;
}

Settings::Entry Settings::entry(std::string_view key) const {
  const auto found = values_.find(key);
  return found == values_.end() ? Entry{} : found->second;
}

std::vector<const Json*> Settings::findEach(std::span<const std::string_view> keys) const {
  std::vector<const Json*> values;
  values.reserve(keys.size());
  for (const std::string_view key : keys) values.push_back(find(key));
  return values;
}

const Json* Settings::findOwn(std::string_view key) const {
  const Entry found = entry(key);
  return isOwn(found) ? found.value : nullptr;
}

const Settings::Names& Settings::names(std::string_view key) const {
  static const Names none;
  const auto found = merged_.find(key);
  return found == merged_.end() ? none : found->second;
}

const Json* Settings::find(std::string_view key, std::string_view name) const {
  const Names& all = names(key);
  const auto found = all.find(name);
  return found == all.end() ? nullptr : found->second.value;
}

}  // namespace glshot
