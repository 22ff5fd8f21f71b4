#include "load/variants.h"

#include <algorithm>

#include "base/limits.h"

namespace glshot {
namespace {

void checkVariant(const Json& variant) {
  if (!variant.isObject()) throw wrongValue(variant, "an object of the keys that this variant overrides");
  const auto isBarred = [](unsigned char byte) { return byte == '/' || byte == '\\' || byte < ' '; };
  if (variant.key.empty() || std::ranges::any_of(variant.key, isBarred)) {
    throw badInput(variant.keyWhere(),
                   "a variant's name goes into a file's name, so it cannot be empty or hold a slash");
  }
}

}  // namespace

Variants::Variants(const Json* variants) {
  if (variants == nullptr) return;
  for (const Json* group : oneOrSeveral(*variants)) {
    if (group->members().empty()) throw badInput(group->where(), "there is no variant here, so nothing would be drawn");
    std::ranges::for_each(group->members(), checkVariant);
    groups_.push_back(group);
    count_ *= group->members().size();
    if (count_ > limits::kVariants) {
      throw badInput(variants->keyWhere(), "the variants give more than the limit of {} combinations",
                     limits::kVariants);
    }
  }
}

std::vector<std::string> Variants::suffixes() const {
  std::vector<std::string> all(count_);
  for (size_t combination = 0; combination < count_; ++combination) {
    for (const Json* variant : chosen(combination)) all[combination] += "_" + variant->key;
  }
  return all;
}

std::vector<const Json*> Variants::chosen(size_t combination) const {
  std::vector<const Json*> objects(groups_.size());
  for (size_t group = groups_.size(); group-- > 0;) {
    const std::vector<Json>& choices = groups_[group]->members();
    objects[group] = &choices[combination % choices.size()];
    combination /= choices.size();
  }
  return objects;
}

}  // namespace glshot
