#include "load/read/fields.h"

#include <algorithm>
#include <charconv>

#include "base/limits.h"
#include "base/text.h"

namespace glshot {
namespace {

bool holds(KeyList list, std::string_view key) { return std::ranges::find(list, key) != list.end(); }

template <typename Names>
std::string quotedAlternatives(const Names& names) {
  std::string text;
  size_t left = std::size(names);
  for (const auto& name : names) {
    --left;
    text += fmt::format("\"{}\"{}", name, left > 1 ? ", " : left == 1 ? " or " : "");
  }
  return text;
}

Error unknownKey(const Json& member, std::initializer_list<KeyList> known) {
  std::vector<std::string> names;
  for (const KeyList list : known) names.insert(names.end(), list.begin(), list.end());
  return badInput(member.keyWhere(), "unknown key \"{}\"{}", member.key, suggestion(member.key, names));
}

// Empty for a key that has no other place.
std::string rightPlaceOf(const std::string& key) {
  if (holds(keys::kFile, key) || holds(keys::kScene, key)) return "it belongs at the top of a scene";
  if (holds(keys::kPass, key)) return "it belongs to a pass, not to one of its draws";
  if (holds(keys::kShaders, key)) return fmt::format(R"(write "shaders": {{"{}": ...}})", key);
  return key == "width" || key == "height" ? R"(write "size": [width, height])" : "";
}

Color readHexColor(const Json& value) {
  const std::string_view digits = std::string_view(value.text).substr(1);
  const size_t width = digits.size() > 4 ? 2 : 1;
  const size_t channels = digits.size() / width;
  if (digits.size() % width != 0 || channels < 3 || channels > 4 ||
      digits.find_first_not_of("0123456789abcdefABCDEF") != std::string_view::npos) {
    throw wrongValue(value, R"(a colour as "#rgb", "#rrggbb" or "#rrggbbaa")");
  }
  Color color{0, 0, 0, 1};
  for (size_t i = 0; i < channels; ++i) {
    int level = 0;
    std::from_chars(digits.data() + i * width, digits.data() + (i + 1) * width, level, 16);
    color.at(i) = level / (width == 1 ? 15.0 : 255.0);
  }
  return color;
}

bool isBright(const Json& channel) { return channel.number >= 2; }

// Colour and alpha may each be in levels without the other.
Error colorInLevels(const Json& value) {
  const std::vector<Json>& items = value.items();
  const bool isColorInLevels = std::any_of(items.begin(), items.begin() + 3, isBright);
  std::vector<std::string> fractions;
  for (const Json& item : items) {
    const bool isLevel = fractions.size() < 3 ? isColorInLevels : item.number > 1;
    fractions.push_back(fmt::format("{:.3g}", isLevel ? item.number / 255 : item.number));
  }
  return badInput(value.where(), "a colour's numbers run from 0 to 1, not to 255; write [{}]", join(fractions, ", "));
}

}  // namespace

bool checkKeys(const Json& object, KeyList known, ErrorList& mistakes) {
  bool allKnown = true;
  for (const Json& member : object.members()) {
    if (holds(known, member.key)) continue;
    mistakes.add(unknownKey(member, {known}));
    allKnown = false;
  }
  return allKnown;
}

void checkLevelKeys(const Json& object, std::initializer_list<KeyList> known, ErrorList& mistakes) {
  for (const Json& member : object.members()) {
    if (std::ranges::any_of(known, [&](KeyList list) { return holds(list, member.key); })) continue;
    const std::string advice = rightPlaceOf(member.key);
    mistakes.add(advice.empty() ? unknownKey(member, known)
                                : badInput(member.keyWhere(), "unknown key \"{}\"; {}", member.key, advice));
  }
}

void Fields::forbid(std::initializer_list<std::string_view> keys, std::string_view reason) {
  for (const std::string_view key : keys) {
    const Json* value = object_.find(key);
    if (value == nullptr) continue;
    mistakes_.add(badInput(value->keyWhere(), "\"{}\" {}", key, reason));
    good_ = false;
  }
}

const Json& Fields::oneOf(std::initializer_list<std::string_view> keys) {
  const Json* chosen = nullptr;
  for (const Json& member : object_.members()) {
    if (member.isNull() || !holds(keys, member.key)) continue;
    if (chosen != nullptr) {
      throw badInput(member.keyWhere(), "\"{}\" and \"{}\" cannot be given together", chosen->key, member.key);
    }
    chosen = &member;
  }
  if (chosen != nullptr) return *chosen;
  finish();  // it may have been misspelt
  throw badInput(object_.where(), "one of {} is needed here", quotedAlternatives(keys));
}

const Json& Fields::require(std::string_view key) const {
  if (object_.find(key) == nullptr) finish();  // it may have been misspelt
  return object_.require(key);
}

void Fields::finish() const {
  if (!good_) throw Abandoned();
}

std::string plainSpelling(std::string_view word) {
  std::string plain = lowerCase(word);
  if (plain.starts_with("gl_") || plain.starts_with("gl.")) plain.erase(0, 3);
  std::erase_if(plain, [](char letter) { return letter == '-' || letter == '_' || letter == ' '; });
  return plain;
}

Error unknownWord(const Json& value, const std::vector<std::string>& known) {
  if (!value.isString()) return wrongValue(value, quotedAlternatives(known));
  return badInput(value.where(), "unknown value \"{}\" for \"{}\"{}", value.text, value.key,
                  suggestion(value.text, known));
}

PixelFormat readPixelFormat(const Json& value) {
  std::string typed = plainSpelling(readString(value));
  if (typed == "red") typed = "r";
  std::vector<std::string> names;
  for (const PixelFormat& format : allPixelFormats()) {
    names.push_back(format.name());
    // GL's unsized names, such as RGBA, have 8 bits.
    if (const std::string plain = plainSpelling(names.back()); plain == typed || plain == typed + "8") return format;
  }
  throw unknownWord(value, names);
}

Color readColor(const Json& value) {
  if (value.isString() && value.text.starts_with('#')) return readHexColor(value);
  const std::vector<Json>& items = readItems(value, 3, 4, R"(a colour: 3 or 4 numbers from 0 to 1, or "#rrggbb")");
  const auto isLevel = [](const Json& item) { return item.isNumber() && item.number >= 0 && item.number <= 255; };
  if (std::ranges::all_of(items, isLevel) && std::ranges::any_of(items, isBright)) throw colorInLevels(value);
  Color color{0, 0, 0, 1};
  for (size_t i = 0; i < items.size(); ++i) color.at(i) = readNumber(items[i], 0, 1);
  return color;
}

Size readSize(const Json& value) {
  const std::vector<Json>& sides = readItems(value, 2, 2, "[width, height]");
  return {readInt(sides[0], 1, limits::kOutputSide), readInt(sides[1], 1, limits::kOutputSide)};
}

Rect readRect(const Json& value, int lowestCorner, int lowestSide) {
  constexpr int kFarthest = 1'000'000;
  const std::vector<Json>& items = readItems(value, 4, 4, "[x, y, width, height]");
  const auto read = [&](size_t index, int lowest) {
    return readInt(items[index], std::max(lowest, -kFarthest), kFarthest);
  };
  return {read(0, lowestCorner), read(1, lowestCorner), read(2, lowestSide), read(3, lowestSide)};
}

double readRate(const Json& value) {
  if (!value.isString()) return readPositive(value);
  const std::optional<double> rate = typedRate(value.text);
  if (rate && value.text.find('/') != std::string::npos) return *rate;
  throw wrongValue(value, R"(a number above 0, or a ratio such as "30000/1001")");
}

int readSamples(const Json& value) { return readInt(value, 1, limits::kSamples); }

}  // namespace glshot
