#include "verify/expectations.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>

#include "base/text.h"

namespace glshot {
namespace {

using Subject = Expectation::Subject;

constexpr double kLevels = 255;
constexpr size_t kMostValuesShown = 8;

int lastFrameOf(const Scene& scene) { return scene.timeline.firstFrame + scene.timeline.frames - 1; }

int frameOf(const Expectation& expectation, const Scene& scene) {
  return expectation.frame.value_or(lastFrameOf(scene));
}

std::string listed(std::span<const double> values) {
  std::vector<std::string> texts;
  for (const double value : values.first(std::min(values.size(), kMostValuesShown))) {
    texts.push_back(value == std::trunc(value) ? fmt::format("{}", value) : fmt::format("{}", float(value)));
  }
  if (values.size() > kMostValuesShown) texts.emplace_back("...");
  return "(" + join(texts, ", ") + ")";
}

// A colour that lies halfway between two levels may be rounded either way.
bool levelMatches(double wanted, double actual, double tolerance) {
  return std::abs(actual - std::round(wanted)) <= tolerance || std::abs(actual - wanted) <= 0.501;
}

std::optional<FailedExpectation> checkColor(const Expectation& expectation, const Image& image) {
  const double tolerance = expectation.tolerance.value_or(1);
  const Rect& rect = expectation.rect;
  std::vector<double> wanted;
  for (const double value : expectation.values) wanted.push_back(value * kLevels);
  const auto matches = [&](double want, uint8_t have) { return levelMatches(want, have, tolerance); };

  int64_t wrong = 0;
  Point first;
  for (int y = rect.y; y < rect.y + rect.height; ++y) {
    for (int x = rect.x; x < rect.x + rect.width; ++x) {
      const uint8_t* pixel = image.row(y) + 4 * x;
      if (!std::equal(wanted.begin(), wanted.end(), pixel, matches) && wrong++ == 0) first = {x, y};
    }
  }
  if (wrong == 0) return std::nullopt;
  for (double& level : wanted) level = std::round(level);
  const int64_t area = rect.size().area();
  const uint8_t* pixel = image.row(first.y) + 4 * first.x;
  return FailedExpectation{
      fmt::format("pixel ({}, {}) is {}, expected {} within {}{}", first.x, first.y,
                  listed(std::vector<double>(pixel, pixel + 4)), listed(wanted), tolerance,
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

  // Written so that NaN fails. No float is nearer to `wanted` than its own rounding.
  [[nodiscard]] bool accepts(double wanted, double actual) const {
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
  return {expectation.tolerance.value_or(isFloat ? 1 / kLevels : isInteger ? 0 : 1), isFloat};
}

std::optional<std::string> checkBuffer(const Expectation& expectation, const Scene& scene,
                                       std::span<const double> actual) {
  const Allowance allowance = allowanceOf(expectation, scene);
  const std::span wanted(expectation.values);
  size_t wrong = 0;
  size_t first = 0;
  for (size_t i = 0; i < wanted.size(); ++i) {
    if (!allowance.accepts(wanted[i], actual[i]) && wrong++ == 0) first = i;
  }
  if (wrong == 0) return std::nullopt;
  const size_t from = first < kMostValuesShown ? 0 : first;
  return fmt::format("buffer \"{}\" holds {} from byte {}, expected {} within {:.3g}; {} of {} values differ",
                     scene.buffers[expectation.index].name, listed(actual.subspan(from)),
                     expectation.offset + from * bytesOf(expectation.type), listed(wanted.subspan(from)),
                     allowance.amount, wrong, wanted.size());
}

std::optional<std::string> checkTarget(const Expectation& expectation, const Scene& scene,
                                       std::span<const double> actual) {
  const Allowance allowance = allowanceOf(expectation, scene);
  const auto accepts = [&](double want, double have) { return allowance.accepts(want, have); };
  const Rect& rect = expectation.rect;
  const size_t channels = actual.size() / rect.size().area();
  for (size_t pixel = 0; pixel * channels < actual.size(); ++pixel) {
    const auto texel = actual.subspan(pixel * channels, expectation.values.size());
    if (std::ranges::equal(expectation.values, texel, accepts)) continue;
    return fmt::format("pixel ({}, {}) of target \"{}\" is {}, expected {} within {:.3g}", rect.x + pixel % rect.width,
                       rect.y + pixel / rect.width, scene.targets[expectation.index].name, listed(texel),
                       listed(expectation.values), allowance.amount);
  }
  return std::nullopt;
}

std::optional<FailedExpectation> check(size_t index, const Scene& scene, const Frame& frame) {
  const Expectation& expectation = scene.expectations[index];
  if (expectation.subject == Subject::Output) return checkColor(expectation, frame.image);
  const std::vector<double>& actual = frame.probed.at(index);
  const bool isBuffer = expectation.subject == Subject::Buffer;
  if (actual.size() < expectation.values.size() * (isBuffer ? 1 : expectation.rect.size().area())) {
    throw badInput(expectation.where, "this expects more values than there are");
  }
  const auto message = isBuffer ? checkBuffer(expectation, scene, actual) : checkTarget(expectation, scene, actual);
  return message ? std::optional(FailedExpectation{*message}) : std::nullopt;
}

void requireCheckable(const Expectation& expectation, const Scene& scene) {
  const int frame = frameOf(expectation, scene);
  if (frame < scene.timeline.firstFrame || frame > lastFrameOf(scene)) {
    throw badInput(expectation.where, "frame {} is never drawn, so this cannot be checked; the run has frames {} to {}",
                   frame, scene.timeline.firstFrame, lastFrameOf(scene));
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
    frames.push_back(frameOf(expectation, scene));
  }
  errors.throwIfAny();
  std::ranges::sort(frames);
  frames.erase(std::unique(frames.begin(), frames.end()), frames.end());
  return frames;
}

std::vector<FailedExpectation> failedExpectations(const Scene& scene, const Frame& frame) {
  std::vector<FailedExpectation> failures;
  for (size_t index = 0; index < scene.expectations.size(); ++index) {
    if (frameOf(scene.expectations[index], scene) != frame.number) continue;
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
