#include "load/json/json.h"

#include <algorithm>
#include <cmath>

#include "base/file.h"
#include "base/text.h"

namespace glshot {
namespace {

Location locate(const Json& value, uint32_t offset) {
  return {value.origin->file, offset == Json::kNowhere ? std::string_view::npos : offset};
}

std::string describe(const Json& value) {
  constexpr size_t kLongestShown = 60;
  switch (value.kind) {
    case Json::Kind::Null: return "null";
    case Json::Kind::Bool: return value.isFalse() ? "false" : "true";
    case Json::Kind::Number: return value.text;
    case Json::Kind::String:
      return value.text.size() > kLongestShown || value.text.find('\n') != std::string::npos
                 ? "a string"
                 : fmt::format("\"{}\"", value.text);
    case Json::Kind::List: return "a list";
    case Json::Kind::Imported:
    case Json::Kind::Object: return "an object";
  }
  return {};
}

std::string subject(const Json& value) {
  return value.key.empty() ? "expected" : fmt::format("\"{}\" takes", value.key);
}

}  // namespace

Location Json::where() const { return locate(*this, offset); }

Location Json::keyWhere() const { return locate(*this, keyOffset == kNowhere ? offset : keyOffset); }

const std::vector<Json>& Json::items() const {
  if (!isList()) throw wrongValue(*this, "a list");
  if (unparsed) children = parseItems(*this);
  unparsed = false;
  return children;
}

const std::vector<Json>& Json::members() const {
  if (!isObject()) throw wrongValue(*this, "an object");
  return children;
}

const Json* Json::find(std::string_view name) const {
  if (!isObject()) return nullptr;
  const auto found = std::ranges::find(children, name, &Json::key);
  return found == children.end() || found->isNull() ? nullptr : &*found;
}

const Json& Json::require(std::string_view name) const {
  if (!isObject()) throw wrongValue(*this, "an object");
  if (const Json* member = find(name)) return *member;
  throw badInput(where(), "the key \"{}\" is missing here", name);
}

Json Json::make(Kind newKind) const { return {.kind = newKind, .offset = offset, .origin = origin}; }

Json Json::makeBool(bool value) const {
  Json made = make(Kind::Bool);
  made.number = value ? 1 : 0;
  return made;
}

Json Json::makeNumber(double value) const {
  Json made = make(Kind::Number);
  made.number = value;
  made.text = fmt::format("{}", value);
  return made;
}

Json Json::makeImported(size_t index) const {
  Json made = make(Kind::Imported);
  made.number = static_cast<double>(index);
  return made;
}

Json Json::makeNumbers(std::initializer_list<double> values) const {
  Json list = make(Kind::List);
  for (const double value : values) list.append(makeNumber(value));
  return list;
}

Json Json::makeString(std::string_view value) const {
  Json made = make(Kind::String);
  made.text = value;
  return made;
}

Json Json::makeObject(std::string_view name, Json member) const {
  Json object = make(Kind::Object);
  object.set(name, std::move(member));
  return object;
}

void Json::append(Json item) { children.push_back(std::move(item)); }

void Json::set(std::string_view name, Json member) {
  std::erase_if(children, [&](const Json& child) { return child.key == name; });
  member.key = name;
  if (member.isList()) {
    for (Json& item : member.children) item.key = name;
  }
  children.push_back(std::move(member));
}

Json placeNamed(std::string_view name) {
  return {.origin = std::make_shared<JsonOrigin>(JsonOrigin{Location::ofFile(name).file})};
}

Error wrongValue(const Json& value, std::string_view expected) {
  return badInput(value.where(), "{} {}, not {}", subject(value), expected, describe(value));
}

std::string describeRange(double lowest, double highest, bool whole) {
  const std::string_view noun = whole ? "a whole number" : "a number";
  if (highest < kLargestFloat) return fmt::format("{} from {} to {}", noun, lowest, highest);
  return lowest > -kLargestFloat ? fmt::format("{} of {} or more", noun, lowest) : "a number that a float can hold";
}

bool readBool(const Json& value) {
  if (!value.isBool()) throw wrongValue(value, "true or false");
  return !value.isFalse();
}

const std::string& readString(const Json& value) {
  if (!value.isString()) throw wrongValue(value, "a string");
  return value.text;
}

double readNumber(const Json& value, double lowest, double highest) {
  if (!value.isNumber()) throw wrongValue(value, "a number");
  if (value.number >= lowest && value.number <= highest) return value.number;
  throw wrongValue(value, describeRange(lowest, highest, false));
}

double readPositive(const Json& value) {
  if (readNumber(value) <= 0) throw wrongValue(value, "a number above 0");
  return value.number;
}

int readInt(const Json& value, int lowest, int highest) {
  if (!value.isNumber()) throw wrongValue(value, "a whole number");
  if (value.number < lowest || value.number > highest || value.number != std::floor(value.number)) {
    throw wrongValue(value, describeRange(lowest, highest, true));
  }
  return static_cast<int>(value.number);
}

const std::vector<Json>& readItems(const Json& list, size_t fewest, size_t most, std::string_view expected) {
  if (!list.isList()) throw wrongValue(list, expected);
  const std::vector<Json>& items = list.items();
  if (items.size() >= fewest && items.size() <= most) return items;
  throw badInput(list.where(), "{} {}, not a list of {}", subject(list), expected, counted(items.size(), "item"));
}

std::vector<const Json*> oneOrSeveral(const Json& value) {
  if (!value.isList()) return {&value};
  std::vector<const Json*> all;
  for (const Json& item : readItems(value, 1, SIZE_MAX, "one value or several")) all.push_back(&item);
  return all;
}

Path readPath(const Json& value) {
  if (!value.isString() || value.text.empty()) throw wrongValue(value, "a file's path");
  const bool wasJson = value.offset != Json::kNowhere;
  if (wasJson && std::ranges::any_of(value.text, [](unsigned char byte) { return byte < ' '; })) {
    throw badInput(value.where(), R"(this path holds an escape such as \n or \t; separate folders with / or \\)");
  }
  return resolvePath(value.origin->folder, value.text);
}

}  // namespace glshot
