#pragma once

#include <optional>
#include <string>
#include <vector>

#include "load/json/json.h"
#include "load/json/tokens.h"

// Long lists of numbers, flat or nested, read straight from the text.
namespace glshot {

struct NumberShape {
  struct Row {
    Location where;
    size_t length = 0;
  };
  size_t count = 0;
  size_t rows = 0;       // 0 for a flat list
  size_t rowLength = 0;  // the expected one, else the first row's
  std::optional<Row> firstOddRow;
};

// Bad input unless `list` is a list that holds only numbers and lists of them.
NumberShape shapeOf(const Json& list, size_t expectedRowLength = 0);

// Steps through a list that shapeOf has accepted.
class NumberScanner {
 public:
  explicit NumberScanner(const Json& list) : list_(list), text_(list.origin->file->text), token_{0, list.offset} {}

  double next();
  // The number that next() gave last, for messages.
  [[nodiscard]] Json current() const;

 private:
  const Json& list_;
  std::string_view text_;
  JsonToken token_;
};

// The number at `index`, counting through all rows.
Json numberAt(const Json& list, size_t index);

// Whether this is a list whose first item is a list.
bool hasRows(const Json& list);

}  // namespace glshot
