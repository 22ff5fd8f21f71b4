// Nearly every change of bytes breaks the syntax, so most changes here are of whole values and members.
#include <array>
#include <cstdint>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "load/json/tokens.h"

extern "C" size_t LLVMFuzzerMutate(char* bytes, size_t count, size_t room);  // NOLINT(readability-identifier-naming)

namespace glshot {
namespace {

constexpr auto kOddValues = std::to_array<std::string_view>(
    {"0",           "-1",         "1",      "2",     "4",      "0.5",      "255",        "65536", "2147483647",
     "-2147483648", "4294967296", "1e-320", "1e308", "-1e308", "null",     "true",       "false", "\"\"",
     "[]",          "{}",         "[[]]",   "[0]",   "[0, 0]", "[[1], 2]", "[1, \"a\"]", "[{}]"});

// Each value, and each member with its key. Both are never empty.
struct Parts {
  explicit Parts(std::string_view text) : values{text}, members{text} {
    struct Open {
      size_t start;
      size_t key;
    };
    std::vector<Open> open;
    size_t key = std::string_view::npos;
    for (JsonToken token; (token = nextJsonToken(text, token.end)).first != '\0';) {
      Open value{token.start, std::exchange(key, std::string_view::npos)};
      if (text.substr(token.end).starts_with(':')) {
        key = token.start;
      } else if (token.first == '[' || token.first == '{') {
        open.push_back(value);
      } else {
        if ((token.first == ']' || token.first == '}') && !open.empty()) {
          value = open.back();
          open.pop_back();
        }
        values.push_back(text.substr(value.start, token.end - value.start));
        if (value.key != std::string_view::npos) members.push_back(text.substr(value.key, token.end - value.key));
      }
    }
  }

  std::vector<std::string_view> values;
  std::vector<std::string_view> members;
};

// Puts a part of `donor`, or an odd value, into `text`.
size_t graft(std::string_view text, std::string_view donor, char* out, size_t room, unsigned seed) {
  std::minstd_rand random(seed);
  const auto pick = [&](const auto& list) { return list[random() % list.size()]; };
  const Parts own(text);
  const Parts given(donor);
  const bool isMember = random() % 2 == 0;
  const bool isAdded = random() % 3 == 0;
  const std::string_view place = pick(isMember ? own.members : own.values);
  std::string part(isMember ? pick(given.members) : random() % 2 == 0 ? pick(given.values) : pick(kOddValues));
  if (isAdded) part.append(", ").append(place);
  return std::string(text).replace(place.data() - text.data(), place.size(), part).copy(out, room);
}

}  // namespace
}  // namespace glshot

// NOLINTBEGIN(readability-identifier-naming)
extern "C" size_t LLVMFuzzerCustomMutator(char* bytes, size_t count, size_t room, unsigned seed) {
  if (seed % 3 == 0) return LLVMFuzzerMutate(bytes, count, room);
  return glshot::graft({bytes, count}, {bytes, count}, bytes, room, seed);
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const char* first, size_t firstCount, const char* second,
                                            size_t secondCount, char* out, size_t room, unsigned seed) {
  return glshot::graft({first, firstCount}, {second, secondCount}, out, room, seed);
}
// NOLINTEND(readability-identifier-naming)
