#pragma once

#include <climits>
#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

// A JSON tree whose every value knows where it was written, and getters that refuse what does not fit.
namespace glshot {

struct JsonOrigin {
  std::shared_ptr<const TextFile> file;
  Path folder;            // what its paths are relative to
  bool isOfHost = false;  // a host offers these values, and the shader need not use them
};

// Not thread-safe, even when const.
struct Json {
  // No text is Imported: it stands for something that an importer built, and that a scene cannot spell.
  enum class Kind : uint8_t { Null, Bool, Number, String, List, Object, Imported };
  static constexpr uint32_t kNowhere = UINT32_MAX;

  Kind kind = Kind::Null;
  // A list that starts with a number stays in the text until it is used: as nodes it would be 70 times larger.
  mutable bool unparsed = false;
  uint32_t offset = kNowhere;
  uint32_t keyOffset = kNowhere;
  double number = 0;  // 1 for true
  std::string key;    // in its object; the items of a list share the list's
  std::string text;   // a string's content, or a number as it was spelt
  mutable std::vector<Json> children;
  std::shared_ptr<const JsonOrigin> origin;

  [[nodiscard]] bool isNull() const { return kind == Kind::Null; }
  [[nodiscard]] bool isBool() const { return kind == Kind::Bool; }
  [[nodiscard]] bool isFalse() const { return isBool() && number == 0; }
  [[nodiscard]] bool isNumber() const { return kind == Kind::Number; }
  [[nodiscard]] bool isString() const { return kind == Kind::String; }
  [[nodiscard]] bool isList() const { return kind == Kind::List; }
  [[nodiscard]] bool isObject() const { return kind == Kind::Object; }
  [[nodiscard]] bool isImported() const { return kind == Kind::Imported; }
  // In the importer's list of such things.
  [[nodiscard]] size_t importedIndex() const { return static_cast<size_t>(number); }

  [[nodiscard]] Location where() const;
  [[nodiscard]] Location keyWhere() const;

  // Bad input unless this is a list, or an object.
  [[nodiscard]] const std::vector<Json>& items() const;
  [[nodiscard]] const std::vector<Json>& members() const;

  // Null when this is no object, or the member is absent or null.
  [[nodiscard]] const Json* find(std::string_view name) const;
  [[nodiscard]] const Json& require(std::string_view name) const;

  // For importers: new values that errors place where this one is.
  [[nodiscard]] Json make(Kind newKind) const;
  [[nodiscard]] Json makeBool(bool value) const;
  [[nodiscard]] Json makeNumber(double value) const;
  [[nodiscard]] Json makeNumbers(std::initializer_list<double> values) const;
  [[nodiscard]] Json makeString(std::string_view value) const;
  [[nodiscard]] Json makeObject(std::string_view name, Json member) const;
  [[nodiscard]] Json makeImported(size_t index) const;
  void append(Json item);
  void set(std::string_view name, Json member);
};

// Comments are allowed. Broken syntax is thrown. Duplicate keys go to `duplicates`, since reading can go on.
Json parseJson(const std::shared_ptr<const JsonOrigin>& origin, ErrorList& duplicates);

// The items of an unparsed list.
std::vector<Json> parseItems(const Json& list);

// A null value that stands for `name` as a whole: an option, or a file that is no scene.
Json placeNamed(std::string_view name);

// `"size" takes EXPECTED, not "big"`.
[[nodiscard]] Error wrongValue(const Json& value, std::string_view expected);

// "a whole number from 0 to 255".
std::string describeRange(double lowest, double highest, bool whole);

constexpr double kLargestFloat = std::numeric_limits<float>::max();

bool readBool(const Json& value);
const std::string& readString(const Json& value);
double readNumber(const Json& value, double lowest = -kLargestFloat, double highest = kLargestFloat);
double readPositive(const Json& value);
int readInt(const Json& value, int lowest = 0, int highest = INT_MAX);

// A list's items, of which there must be `fewest` to `most`. `expected` describes the list, as "[width, height]".
const std::vector<Json>& readItems(const Json& list, size_t fewest, size_t most, std::string_view expected);

// The value alone, or its items if it is a list, which may not be empty.
std::vector<const Json*> oneOrSeveral(const Json& value);

// Relative to the file that holds it.
Path readPath(const Json& value);

}  // namespace glshot
