#include "verify/debug/variable_map.h"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "base/file.h"
#include "base/text.h"
#include "glsl/values.h"
#include "image/encode.h"
#include "run/report/json.h"

namespace glshot {
namespace {

constexpr std::array<uint8_t, 4> kNanColor{255, 0, 255, 255};
constexpr std::array<std::array<uint8_t, 4>, 2> kUnreachedColors{{{0, 40, 90, 255}, {0, 70, 130, 255}}};

struct VariableMap {
  const glsl::Type* type = nullptr;
  Image values;  // a scalar is grey; alpha is 1, unless it is the fourth component
  std::vector<bool> isReached;
  int64_t unreached = 0;
  int64_t notFinite = 0;
  double lowest = HUGE_VAL;  // of the components that a picture shows
  double highest = -HUGE_VAL;

  [[nodiscard]] std::span<float, 4> at(int x, int y) const {
    return std::span<float, 4>(values.row<float>(y) + 4 * x, 4);
  }
};

bool areFinite(std::span<const float> numbers) {
  return std::ranges::all_of(numbers, [](float number) { return std::isfinite(number); });
}

// The words that the latest draw left in a pixel: its draw and whether it got there, and then the value.
std::span<const uint32_t> latestWords(std::span<const ChannelCopy> copies, const glsl::Type& type, size_t pixel) {
  std::span<const uint32_t> latest;
  for (const ChannelCopy& copy : copies) {
    if (copy.plan->mapped != &type) continue;
    const auto words = std::span(copy.words).subspan(copy.plan->words + pixel * (1 + type.rows), 1 + type.rows);
    if (latest.empty() || words[0] > latest[0]) latest = words;
  }
  return latest;
}

VariableMap readMap(std::span<const ChannelCopy> copies, Size size) {
  const auto first = std::ranges::find_if(copies, [](const ChannelCopy& copy) { return copy.plan->mapped != nullptr; });
  assert(first != copies.end());
  VariableMap map{first->plan->mapped, Image::allocate(size, 4, SampleType::F32)};
  const int count = map.type->rows;
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const std::span<const uint32_t> words = latestWords(copies, *map.type, map.isReached.size());
      const std::span<float, 4> value = map.at(x, y);
      std::ranges::fill(value, 0);
      map.isReached.push_back((words[0] & 1U) != 0);
      map.unreached += map.isReached.back() ? 0 : 1;
      if (!map.isReached.back()) continue;
      value[3] = 1;
      for (int index = 0; index < (count == 1 ? 3 : count); ++index) {
        value[index] = static_cast<float>(numberOfWord(map.type->scalar, words[1 + index % count]));
        if (index == 3 || !std::isfinite(value[index])) continue;
        map.lowest = std::min<double>(map.lowest, value[index]);
        map.highest = std::max<double>(map.highest, value[index]);
      }
      map.notFinite += areFinite(value) ? 0 : 1;
    }
  }
  return map;
}

Image pictureOf(const VariableMap& map) {
  const Size size = map.values.size;
  Image picture = Image::allocate(size, 4, SampleType::U8);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const std::span<const float, 4> value = map.at(x, y);
      std::array<uint8_t, 4> color{0, 0, 0, 255};
      if (!map.isReached[size_t{1} * y * size.width + x]) {
        color = kUnreachedColors.at((x / 4 + y / 4) % 2);
      } else if (!areFinite(value)) {
        color = kNanColor;
      } else {
        for (int index = 0; index < (map.type->rows == 2 ? 2 : 3); ++index)
          color.at(index) = map.highest > map.lowest
                                ? std::lround(255 * (value[index] - map.lowest) / (map.highest - map.lowest))
                                : 128;
      }
      std::ranges::copy(color, picture.row(y) + 4 * x);
    }
  }
  return picture;
}

}  // namespace

std::string writeVariableMap(const Path& path, std::span<const ChannelCopy> copies, Size size,
                             const std::string& variable, bool isJson) {
  const VariableMap map = readMap(copies, size);
  const bool isPicture = lowerCaseExtension(path) != ".exr";
  isPicture ? writeImage(path, pictureOf(map))
            : writeImage(path, map.values, {.format = ImageFormat::Exr, .isData = true});

  const bool hasRange = map.lowest <= map.highest;
  const glsl::Type& scalar = *glsl::numericType(map.type->scalar);
  if (isJson) {
    const auto bound = [&](const double& number) { return hasRange ? glsl::jsonText(scalar, {&number, 1}) : "null"; };
    return fmt::format(
        R"({{"name": {}, "type": "{}", "output": {}, "min": {}, "max": {}, "nan": {}, "unreached": {}}})",
        jsonString(variable), map.type->name, jsonString(path.string()), bound(map.lowest), bound(map.highest),
        map.notFinite, map.unreached);
  }
  const auto shown = [&](std::string_view how) { return isPicture ? fmt::format(" ({})", how) : ""; };
  std::string text = fmt::format("{} {} -> {}", map.type->name, variable, path.string());
  if (hasRange) {
    text += fmt::format("\n  from {}{} to {}{}", glsl::glslText(scalar, {&map.lowest, 1}),
                        shown(map.lowest < map.highest ? "dark" : "grey"), glsl::glslText(scalar, {&map.highest, 1}),
                        shown(map.lowest < map.highest ? "bright" : "grey"));
  }
  if (map.notFinite > 0)
    text += fmt::format("\n  NaN or infinite in {}{}", counted(map.notFinite, "pixel"), shown("magenta"));
  if (map.unreached > 0)
    text += fmt::format("\n  {} never got there{}", counted(map.unreached, "pixel"), shown("blue squares"));
  return text;
}

}  // namespace glshot
