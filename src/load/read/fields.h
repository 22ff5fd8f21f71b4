#pragma once

#include <string>
#include <vector>

#include "load/json/json.h"
#include "load/read/mistakes.h"
#include "load/read/vocabulary.h"

// The forms that recur all through a scene: objects with known keys, named values, colours, sizes and rectangles.
namespace glshot {

// Lists each key of `object` that is not known. Returns whether all were.
bool checkKeys(const Json& object, KeyList known, ErrorList& mistakes);

// The same for a scene, pass or draw, where a key may be known at another level.
void checkLevelKeys(const Json& object, std::initializer_list<KeyList> known, ErrorList& mistakes);

// Reads the keys of one object, each whatever became of the others.
class Fields {
 public:
  Fields(const Json& object, KeyList known, ErrorList& mistakes)
      : object_(object), mistakes_(mistakes), good_(checkKeys(object, known, mistakes)) {}

  // If the key is given: into = reader(value, arguments...).
  template <typename Into, typename Reader, typename... Arguments>
  void read(std::string_view key, Into& into, Reader&& reader, const Arguments&... arguments) {
    if (const Json* value = object_.find(key)) step([&] { into = reader(*value, arguments...); });
  }

  template <typename Step>
  void step(Step&& action) {
    good_ = attempt(mistakes_, action) && good_;
  }

  // Lists those of `keys` that are given: `"KEY" REASON`.
  void forbid(std::initializer_list<std::string_view> keys, std::string_view reason);

  // The one of `keys` that is given. Abandons the object if there is none, or several.
  const Json& oneOf(std::initializer_list<std::string_view> keys);

  // A key that must be given.
  [[nodiscard]] const Json& require(std::string_view key) const;

  // Abandons the object if any of it was wrong.
  void finish() const;

 private:
  const Json& object_;
  ErrorList& mistakes_;
  bool good_;
};

// Letter case, hyphens, underscores and a leading GL_ do not count.
std::string plainSpelling(std::string_view word);

[[nodiscard]] Error unknownWord(const Json& value, const std::vector<std::string>& known);

template <typename Words>
std::vector<std::string> namesOf(const Words& words) {
  std::vector<std::string> names;
  names.reserve(words.size());
  for (const auto& word : words) names.emplace_back(word.name);
  return names;
}

template <typename Words, typename Meaning>
std::string_view nameOf(const Words& words, Meaning meaning) {
  for (const auto& word : words) {
    if (word.value == meaning) return word.name;
  }
  return {};
}

// readWord(value, words::kWraps). An object, so that it can be handed to Fields::read.
inline constexpr auto readWord = [](const Json& value, const auto& words) {
  const std::string typed = value.isString() ? plainSpelling(value.text) : "";
  for (const auto& word : words) {
    if (!typed.empty() && (typed == plainSpelling(word.name) || typed == plainSpelling(word.alias))) return word.value;
  }
  throw unknownWord(value, namesOf(words));
};

PixelFormat readPixelFormat(const Json& value);

// 3 or 4 numbers from 0 to 1, or #rgb, #rgba, #rrggbb or #rrggbbaa.
Color readColor(const Json& value);

Size readSize(const Json& value);

// [x, y, width, height], where x and y are `lowestCorner` or more and the sides `lowestSide` or more.
Rect readRect(const Json& value, int lowestCorner, int lowestSide);

// 30, or a ratio such as "30000/1001".
double readRate(const Json& value);

int readSamples(const Json& value);

}  // namespace glshot
