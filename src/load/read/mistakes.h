#pragma once

#include <map>
#include <optional>

#include "base/error.h"

// How one run finds all of a scene's independent mistakes, and none that merely follow from another.
namespace glshot {

// Thrown where a part cannot be read because of a mistake that is already on the list.
struct Abandoned {};

// Runs `step`, keeping its mistake. Returns whether it succeeded.
template <typename Step>
bool attempt(ErrorList& mistakes, Step&& step) {
  try {
    return mistakes.attempt(step);
  } catch (const Abandoned&) {
    return false;
  }
}

// Makes each result once, so that the draws which inherit a value share its result, or its one message.
template <typename Key, typename Result>
class Memo {
 public:
  template <typename Make>
  const Result& get(const Key& key, Make&& make) {
    const auto [entry, isNew] = results_.try_emplace(key);
    std::optional<Result>& result = entry->second;
    if (isNew) result.emplace(make());
    if (!result) throw Abandoned();
    return *result;
  }

 private:
  std::map<Key, std::optional<Result>> results_;
};

}  // namespace glshot
