#include "load/json/numbers.h"

#include <charconv>

namespace glshot {
namespace {

Json valueAt(const Json& list, const JsonToken& token) {
  Json value = list.make(token.first == '{' ? Json::Kind::Object : Json::Kind::Number);
  value.key = list.key;
  value.offset = token.start;
  value.text = token.in(list.origin->file->text).substr(0, 40);
  return value;
}

}  // namespace

NumberShape shapeOf(const Json& list, size_t expectedRowLength) {
  if (!list.isList()) throw wrongValue(list, "a list of numbers");
  const std::string_view text = list.origin->file->text;
  const bool inRows = hasRows(list);
  NumberShape shape{.rowLength = expectedRowLength};
  size_t rowOffset = 0;
  size_t countBeforeRow = 0;
  JsonToken token{list.offset, list.offset + 1};
  for (int depth = 1; depth > 0;) {
    token = nextJsonToken(text, token.end);
    if (depth == 1 && token.first != ']' && (token.first == '[') != inRows &&
        (token.first == '[' || token.isNumber())) {
      throw badInput({list.origin->file, token.start}, "\"{}\" mixes rows with single numbers; use one or the other",
                     list.key);
    }
    if (token.isNumber()) {
      ++shape.count;
    } else if (token.first == '[') {
      if (++depth > 2) continue;
      rowOffset = token.start;
      countBeforeRow = shape.count;
    } else if (token.first != ']') {
      throw wrongValue(valueAt(list, token), "numbers");
    } else if (--depth == 1) {
      const size_t length = shape.count - countBeforeRow;
      if (shape.rows++ == 0 && expectedRowLength == 0) shape.rowLength = length;
      if (length != shape.rowLength && !shape.firstOddRow) shape.firstOddRow = {{list.origin->file, rowOffset}, length};
    }
  }
  return shape;
}

double NumberScanner::next() {
  do {
    token_ = nextJsonToken(text_, token_.end);
  } while (!token_.isNumber() && token_.first != '\0');
  double value = 0;  // which is right for a number too small to hold
  std::from_chars(text_.data() + token_.start, text_.data() + token_.end, value);
  return value;
}

Json NumberScanner::current() const { return valueAt(list_, token_); }

Json numberAt(const Json& list, size_t index) {
  NumberScanner scanner(list);
  for (size_t i = 0; i <= index; ++i) scanner.next();
  return scanner.current();
}

bool hasRows(const Json& list) {
  if (!list.isList()) return false;
  if (!list.unparsed) return !list.children.empty() && list.children.front().isList();
  return nextJsonToken(list.origin->file->text, list.offset + 1).first == '[';
}

}  // namespace glshot
