#include "verify/expectations.h"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <optional>
#include <span>

#include "base/text.h"
#include "glsl/calls/calls.h"
#include "glsl/values.h"

namespace glshot {
namespace {

using Subject = Expectation::Subject;

constexpr double kLevels = 255;
constexpr size_t kMostValuesShown = 8;
// What a float that a call gives may be off by.
constexpr double kShareOfSize = 1e-4;
constexpr double kNearZero = 1e-6;

std::string listed(std::span<const double> values) {
  std::vector<std::string> texts;
  for (const double value : values.first(std::min(values.size(), kMostValuesShown))) {
    texts.push_back(value == std::trunc(value) ? fmt::format("{}", value) : fmt::format("{}", float(value)));
  }
  if (values.size() > kMostValuesShown) texts.emplace_back("...");
  return "(" + join(texts, ", ") + ")";
}

// What the values from `first` on should be: "(1, 0) within 0.5", or "at least (0, 0)".
std::string describeWanted(const Expectation& expectation, double tolerance, size_t first = 0, bool inLevels = false) {
  const auto shown = [&](std::vector<double> values) {
    for (double& value : values) value = inLevels ? std::round(value * kLevels) : value;
    return listed(std::span(values).subspan(first));
  };
  const std::string within = fmt::format(" within {:.3g}", tolerance);
  if (expectation.highest.empty()) return shown(expectation.values) + within;
  const auto isFinite = [](double bound) { return std::isfinite(bound); };
  std::vector<std::string> bounds;
  if (std::ranges::any_of(expectation.values, isFinite)) bounds.push_back("at least " + shown(expectation.values));
  if (std::ranges::any_of(expectation.highest, isFinite)) bounds.push_back("at most " + shown(expectation.highest));
  return join(bounds, " and ") + (tolerance > 0 ? within : "");
}

// The values at `index` that would hold with no tolerance: one, unless there are bounds.
std::pair<double, double> rangeAt(const Expectation& expectation, size_t index) {
  return {expectation.values[index], (expectation.highest.empty() ? expectation.values : expectation.highest)[index]};
}

// A bound holds exactly unless a tolerance is given.
double toleranceOf(const Expectation& expectation, double usual) {
  return expectation.tolerance.value_or(expectation.highest.empty() ? usual : 0);
}

// A colour that lies halfway between two levels may be rounded either way.
bool levelsMatch(const Expectation& expectation, const uint8_t* pixel, double tolerance) {
  for (size_t channel = 0; channel < expectation.values.size(); ++channel) {
    const auto [lowest, highest] = rangeAt(expectation, channel);
    const double actual = pixel[channel];
    const double wanted = std::clamp(actual, lowest * kLevels, highest * kLevels);
    if (std::abs(actual - std::round(wanted)) > tolerance && std::abs(actual - wanted) > 0.501) return false;
  }
  return true;
}

std::optional<FailedExpectation> checkColor(const Expectation& expectation, const Image& image) {
  const double tolerance = toleranceOf(expectation, 1);
  const Rect& rect = expectation.rect;
  int64_t wrong = 0;
  Point first;
  for (int y = rect.y; y < rect.y + rect.height; ++y) {
    for (int x = rect.x; x < rect.x + rect.width; ++x) {
      if (!levelsMatch(expectation, image.row(y) + 4 * x, tolerance) && wrong++ == 0) first = {x, y};
    }
  }
  if (wrong == 0) return std::nullopt;
  std::vector<double> wanted = expectation.highest.empty() ? expectation.values : std::vector<double>();
  for (double& level : wanted) level = std::round(level * kLevels);
  const int64_t area = rect.size().area();
  const uint8_t* pixel = image.row(first.y) + 4 * first.x;
  return FailedExpectation{
      fmt::format("pixel ({}, {}) is {}, expected {}{}", first.x, first.y,
                  listed(std::vector<double>(pixel, pixel + 4)), describeWanted(expectation, tolerance, 0, true),
                  area > 1 ? fmt::format("; {} of {} pixels differ", wrong, area) : ""),
      PixelMark{first,
                {rect},
                fmt::format("{}: {}", expectation.where.describe(),
                            expectation.description.empty() ? "expect failed" : expectation.description),
                wanted}};
}

// How stored values are held to the expected ones.
struct Allowance {
  double amount = 0;
  bool isFloat = false;

  // Written so that NaN fails. No float is nearer to what is wanted than its own rounding.
  [[nodiscard]] bool accepts(const Expectation& expectation, size_t index, double actual) const {
    const auto [lowest, highest] = rangeAt(expectation, index);
    const double wanted = std::clamp(actual, lowest, highest);
    return std::abs(actual - wanted) <= amount || (isFloat && actual == static_cast<float>(wanted));
  }
};

Allowance allowanceOf(const Expectation& expectation, const Scene& scene) {
  bool isFloat = expectation.type == ScalarType::Float || expectation.type == ScalarType::Half;
  bool isInteger = !isFloat;
  if (expectation.subject == Subject::Target) {
    isFloat = scene.targets[expectation.index].format.isFloat();
    isInteger = scene.targets[expectation.index].format.isInteger();
  }
  return {toleranceOf(expectation, isFloat ? 1 / kLevels : isInteger ? 0 : 1), isFloat};
}

std::optional<std::string> checkBuffer(const Expectation& expectation, const Scene& scene,
                                       std::span<const double> actual) {
  const Allowance allowance = allowanceOf(expectation, scene);
  size_t wrong = 0;
  size_t first = 0;
  for (size_t i = 0; i < expectation.values.size(); ++i) {
    if (!allowance.accepts(expectation, i, actual[i]) && wrong++ == 0) first = i;
  }
  if (wrong == 0) return std::nullopt;
  const size_t from = first < kMostValuesShown ? 0 : first;
  return fmt::format("buffer \"{}\" holds {} from byte {}, expected {}; {} of {} values differ",
                     scene.buffers[expectation.index].name, listed(actual.subspan(from)),
                     expectation.offset + from * bytesOf(expectation.type),
                     describeWanted(expectation, allowance.amount, from), wrong, expectation.values.size());
}

std::optional<std::string> checkTarget(const Expectation& expectation, const Scene& scene,
                                       std::span<const double> actual) {
  const Allowance allowance = allowanceOf(expectation, scene);
  const Rect& rect = expectation.rect;
  for (size_t pixel = 0; pixel * 4 < actual.size(); ++pixel) {
    const auto texel = actual.subspan(pixel * 4, expectation.values.size());
    for (size_t channel = 0; channel < texel.size(); ++channel) {
      if (allowance.accepts(expectation, channel, texel[channel])) continue;
      return fmt::format("pixel ({}, {}) of target \"{}\" is {}, expected {}", rect.x + pixel % rect.width,
                         rect.y + pixel / rect.width, scene.targets[expectation.index].name, listed(texel),
                         describeWanted(expectation, allowance.amount));
    }
  }
  return std::nullopt;
}

std::optional<std::string> checkCall(const Expectation& expectation, const Expectation::Call& call,
                                     std::span<const double> channels) {
  const std::optional<std::vector<double>> actual = valueOfCall(*call.type, channels);
  if (!actual) return call.text + " discards the fragment, so it has no value";
  const std::vector<glsl::ValuePart> parts = glsl::partsOf(*call.type);
  for (size_t index = 0; index < parts.size(); ++index) {
    const auto& [path, scalar] = parts[index];
    const double usual =
        scalar >= glsl::Scalar::Float ? kShareOfSize * std::abs(expectation.values[index]) + kNearZero : 0;
    const Allowance allowance{toleranceOf(expectation, usual), scalar == glsl::Scalar::Float};
    if (allowance.accepts(expectation, index, (*actual)[index])) continue;
    const std::string wanted = expectation.highest.empty()
                                   ? glsl::glslText(*call.type, expectation.values) +
                                         (allowance.amount > 0 ? fmt::format(" within {:.3g}", allowance.amount) : "")
                                   : describeWanted(expectation, allowance.amount);
    return fmt::format("{} is {}, expected {}{}", call.text, glsl::glslText(*call.type, *actual), wanted,
                       path.empty() ? "" : "; the first to differ is " + path);
  }
  return std::nullopt;
}

std::optional<FailedExpectation> check(size_t index, const Scene& scene, const Frame& frame) {
  const Expectation& expectation = scene.expectations[index];
  if (expectation.subject == Subject::Output) return checkColor(expectation, frame.image);
  const std::vector<double>& actual = frame.probed.at(index);
  assert(actual.size() >= expectation.values.size());
  const auto message = expectation.call                         ? checkCall(expectation, *expectation.call, actual)
                       : expectation.subject == Subject::Buffer ? checkBuffer(expectation, scene, actual)
                                                                : checkTarget(expectation, scene, actual);
  return message ? std::optional(FailedExpectation{*message}) : std::nullopt;
}

void requireCheckable(const Expectation& expectation, const Scene& scene) {
  const int frame = expectation.frameIn(scene.timeline);
  const int lastFrame = scene.timeline.firstFrame + scene.timeline.frames - 1;
  if (frame < scene.timeline.firstFrame || frame > lastFrame) {
    throw badInput(expectation.where, "frame {} is never drawn, so this cannot be checked; the run has frames {} to {}",
                   frame, scene.timeline.firstFrame, lastFrame);
  }
  if (expectation.subject == Subject::Buffer) return;
  for (const Size output : scene.sizes) {
    const Size size =
        expectation.subject == Subject::Target ? scene.targets[expectation.index].sizeFor(output) : output;
    if (intersect(expectation.rect, {0, 0, size.width, size.height}) == expectation.rect) continue;
    throw badInput(expectation.where, "this looks outside the picture, which is {}x{}", size.width, size.height);
  }
}

}  // namespace

std::vector<int> expectationFrames(const Scene& scene) {
  ErrorList errors;
  std::vector<int> frames;
  for (const Expectation& expectation : scene.expectations) {
    errors.attempt([&] { requireCheckable(expectation, scene); });
    frames.push_back(expectation.frameIn(scene.timeline));
  }
  errors.throwIfAny();
  std::ranges::sort(frames);
  frames.erase(std::unique(frames.begin(), frames.end()), frames.end());
  return frames;
}

std::vector<FailedExpectation> failedExpectations(const Scene& scene, const Frame& frame) {
  std::vector<FailedExpectation> failures;
  for (size_t index = 0; index < scene.expectations.size(); ++index) {
    if (scene.expectations[index].frameIn(scene.timeline) != frame.number) continue;
    if (auto failure = check(index, scene, frame)) {
      const Expectation& failed = scene.expectations[index];
      failure->message = fmt::format("{}: expect failed: {}{}", failed.where.describe(),
                                     failed.description.empty() ? "" : failed.description + ": ", failure->message);
      failures.push_back(std::move(*failure));
    }
  }
  return failures;
}

}  // namespace glshot
