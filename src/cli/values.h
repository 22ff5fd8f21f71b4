#pragma once

#include <limits>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/geometry.h"
#include "run/plan/options.h"

// The values of options.
namespace glshot {

// what() says what was expected: "a whole number from 1 to 100". The option's name and value are added later.
class BadValue : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

double parseNumber(std::string_view text, double least = std::numeric_limits<double>::lowest(),
                   double most = std::numeric_limits<double>::max());
double parsePositive(std::string_view text);
int parseWhole(std::string_view text, int least, int most = std::numeric_limits<int>::max());
Path parsePath(std::string_view text);
Size parseSize(std::string_view text);
// 30, 29.97 or 30000/1001.
double parseRate(std::string_view text);
Shard parseShard(std::string_view text);
std::pair<std::string, std::string> parseAssignment(std::string_view text, std::string_view form);
// In lower case.
std::string parseChoice(std::string_view text, const std::vector<std::string>& choices);

}  // namespace glshot
