// The one user of nlohmann/json. Its own tree has no positions, lets the last duplicate key win and takes 32 bytes or
// more for a number, so its SAX interface builds ours.
#include <nlohmann/json.hpp>

#include "base/limits.h"
#include "base/text.h"
#include "load/json/json.h"
#include "load/json/syntax.h"
#include "load/json/tokens.h"

namespace glshot {
namespace {

// As in [1, 2], [[1, 2]] and [[[1, 2]]].
bool startsWithNumber(std::string_view text, JsonToken token) {
  for (int depth = 0; depth < 4 && token.first == '['; ++depth) token = nextJsonToken(text, token.end);
  return token.isNumber();
}

void findDuplicateKeys(const Json& object, ErrorList& duplicates) {
  std::vector<const Json*> members;
  members.reserve(object.children.size());
  for (const Json& member : object.children) members.push_back(&member);
  std::ranges::sort(members, {}, [](const Json* member) { return std::tie(member->key, member->keyOffset); });
  for (size_t i = 1; i < members.size(); ++i) {
    if (members[i]->key != members[i - 1]->key) continue;
    duplicates.add(badInput(members[i]->keyWhere(), "duplicate key \"{}\"; it was first given on line {}",
                            members[i]->key, members[i - 1]->keyWhere().line()));
  }
}

class TreeBuilder : public nlohmann::json::json_sax_t {
 public:
  // Builds the value that starts at `start`.
  TreeBuilder(std::shared_ptr<const JsonOrigin> origin, size_t start, std::string key, ErrorList& duplicates)
      : origin_(std::move(origin)),
        text_(origin_->file->text),
        start_(start),
        token_{start, start},
        key_(std::move(key)),
        duplicates_(duplicates) {}

  Json build(bool wholeText) {
    nlohmann::json::sax_parse(text_.begin() + start_, text_.end(), this, nlohmann::json::input_format_t::json,
                              wholeText, true);
    return std::move(root_);
  }

  bool null() override { return scalar(Json::Kind::Null, 0); }
  bool boolean(bool value) override { return scalar(Json::Kind::Bool, value ? 1 : 0); }
  bool number_integer(int64_t value) override { return scalar(Json::Kind::Number, static_cast<double>(value)); }
  bool number_unsigned(uint64_t value) override { return scalar(Json::Kind::Number, static_cast<double>(value)); }
  bool number_float(double value, const std::string&) override { return scalar(Json::Kind::Number, value); }
  bool binary(binary_t&) override { return false; }
  bool start_object(size_t) override { return open(Json::Kind::Object); }
  bool start_array(size_t) override { return open(Json::Kind::List); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool string(std::string& value) override {
    if (Json* node = add(Json::Kind::String)) node->text = value;
    return true;
  }

  bool key(std::string& name) override {
    token_ = nextJsonToken(text_, token_.end);
    key_ = name;
    keyOffset_ = token_.start;
    afterKey_ = true;
    return true;
  }

  bool parse_error(size_t position, const std::string&, const nlohmann::detail::exception& error) override {
    fail(start_ + position, error.what());
  }

 private:
  struct Bracket {
    size_t offset;
    Json* node;  // null inside an unparsed list
  };

  // Null where the value is not kept.
  Json* add(Json::Kind kind) {
    token_ = nextJsonToken(text_, token_.end);
    afterKey_ = false;
    Json* parent = open_.empty() ? nullptr : open_.back().node;
    if (!open_.empty() && (parent == nullptr || parent->unparsed)) return nullptr;
    if (++values_ > limits::kJsonValues) {
      throw badInput(here(), "there are more than the limit of {} JSON values, lists of numbers aside",
                     limits::kJsonValues);
    }
    Json& node = parent != nullptr ? parent->children.emplace_back() : root_;
    node.kind = kind;
    node.offset = token_.start;
    node.origin = origin_;
    node.key = parent != nullptr && parent->isList() ? parent->key : key_;
    if (parent != nullptr && parent->isObject()) node.keyOffset = keyOffset_;
    return &node;
  }

  bool scalar(Json::Kind kind, double number) {
    if (Json* node = add(kind)) {
      node->number = number;
      node->text = token_.in(text_);
    }
    return true;
  }

  bool open(Json::Kind kind) {
    Json* node = add(kind);
    if (open_.size() == limits::kJsonDepth) {
      throw badInput(here(), "lists and objects nest deeper than the limit of {}", limits::kJsonDepth);
    }
    if (node != nullptr && !open_.empty()) node->unparsed = startsWithNumber(text_, token_);
    open_.push_back({token_.start, node});
    return true;
  }

  bool close() {
    token_ = nextJsonToken(text_, token_.end);
    if (const Json* node = open_.back().node; node != nullptr && node->isObject())
      findDuplicateKeys(*node, duplicates_);
    open_.pop_back();
    return true;
  }

  [[nodiscard]] Location here() const { return {origin_->file, token_.start}; }

  [[noreturn]] void fail(size_t stoppedAt, std::string_view message) const {
    const auto bracket = open_.empty() ? std::nullopt : std::optional(open_.back().offset);
    throw explainSyntax({origin_->file, token_, bracket, afterKey_, stoppedAt, message});
  }

  std::shared_ptr<const JsonOrigin> origin_;
  std::string_view text_;
  size_t start_;
  JsonToken token_;
  std::string key_;
  size_t keyOffset_ = 0;
  bool afterKey_ = false;
  size_t values_ = 0;
  std::vector<Bracket> open_;
  Json root_;
  ErrorList& duplicates_;
};

}  // namespace

Json parseJson(const std::shared_ptr<const JsonOrigin>& origin, ErrorList& duplicates) {
  const std::string_view text = origin->file->text;
  refuseNulBytes(origin->file);
  // The parser would pass over one more, and the places of all values would be out of step.
  size_t start = 0;
  while (text.substr(start).starts_with(kByteOrderMark)) start += kByteOrderMark.size();
  return TreeBuilder(origin, start, {}, duplicates).build(true);
}

std::vector<Json> parseItems(const Json& list) {
  ErrorList duplicates;
  Json parsed = TreeBuilder(list.origin, list.offset, list.key, duplicates).build(false);
  duplicates.throwIfAny();
  return std::move(parsed.children);
}

}  // namespace glshot
