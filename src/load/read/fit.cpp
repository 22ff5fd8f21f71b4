#include "load/read/fit.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "load/read/stored.h"
#include "scene/motion.h"
#include "scene/posing.h"

namespace glshot {
namespace {

constexpr int kSamplesBetweenKeys = 61;  // prime, so that whole turns do not all land on the same few angles

glm::dvec3 positionAt(const Attribute& attribute, size_t row) {
  glm::dvec3 position(0);
  const char* first = attribute.data->data() + attribute.offset + row * attribute.stride;
  for (int axis = 0; axis < std::min(attribute.size, 3); ++axis) {
    const double value = loadNumber(first + axis * bytesOf(attribute.type), attribute.type, attribute.normalized);
    if (std::isfinite(value)) position[axis] = value;
  }
  return position;
}

// Around `count` spheres, each of which sphereAt gives as a Bounds.
template <typename SphereAt>
Bounds around(size_t count, const SphereAt& sphereAt) {
  glm::dvec3 lowest(HUGE_VAL);
  glm::dvec3 highest(-HUGE_VAL);
  for (size_t i = 0; i < count; ++i) {
    const Bounds& sphere = sphereAt(i);
    lowest = glm::min(lowest, sphere.centre - sphere.radius);
    highest = glm::max(highest, sphere.centre + sphere.radius);
  }
  Bounds all{.centre = (lowest + highest) / 2.0};
  for (int axis = 0; axis < 3; ++axis) all.halfSides[axis][axis] = (highest[axis] - lowest[axis]) / 2;
  for (size_t i = 0; i < count; ++i) {
    const Bounds& sphere = sphereAt(i);
    all.radius = std::max(all.radius, glm::distance(all.centre, sphere.centre) + sphere.radius);
  }
  return all;
}

// By the matrix of one step, whose columns are at right angles.
Bounds moved(const Bounds& bounds, const glm::dmat4& matrix) {
  const glm::dmat3 linear(matrix);
  const glm::dmat3 sides = linear * bounds.halfSides;
  const double stretch = std::max({glm::length(linear[0]), glm::length(linear[1]), glm::length(linear[2])});
  const double toCorner =
      std::max({glm::length(sides[0] + sides[1] + sides[2]), glm::length(sides[0] + sides[1] - sides[2]),
                glm::length(sides[0] - sides[1] + sides[2]), glm::length(sides[0] - sides[1] - sides[2])});
  return {glm::dvec3(matrix * glm::dvec4(bounds.centre, 1)), std::min(bounds.radius * stretch, toCorner), sides};
}

void addSampleTimes(const Animated& animated, std::vector<double>& times) {
  for (const Animated& component : animated.components) addSampleTimes(component, times);
  for (size_t key = 1; key < animated.keys.size(); ++key) {
    for (int sample = 0; sample <= kSamplesBetweenKeys; ++sample) {
      times.push_back(
          std::lerp(animated.keys[key - 1].seconds, animated.keys[key].seconds, 1.0 * sample / kSamplesBetweenKeys));
    }
  }
}

}  // namespace

Bounds boundsOf(const Attribute& positions, size_t rows) {
  if (positions.data) return around(rows, [&](size_t row) { return Bounds{positionAt(positions, row)}; });
  Bounds point;
  if (positions.constant && std::holds_alternative<Animated>(positions.constant->content)) {
    const std::vector<double> value = std::get<Animated>(positions.constant->content).at(0);
    std::copy_n(value.begin(), std::min<size_t>(value.size(), 3), &point.centre.x);
  }
  return point;
}

Bounds boundsOf(std::span<const SharedBytes> positions) {
  std::vector<Bounds> corners;
  for (const SharedBytes& list : positions) {
    const std::span<const glm::vec3> points = positionsIn(*list);
    glm::vec3 lowest = points.front();
    glm::vec3 highest = lowest;
    for (const glm::vec3& point : points)
      std::tie(lowest, highest) = std::pair(min(lowest, point), max(highest, point));
    corners.insert(corners.end(), {{lowest}, {highest}});
  }
  Bounds all = around(corners.size(), [&](size_t i) { return corners[i]; });
  double squared = 0;
  for (const SharedBytes& list : positions) {
    for (const glm::dvec3 point : positionsIn(*list))
      squared = std::max(squared, glm::dot(point - all.centre, point - all.centre));
  }
  all.radius = std::sqrt(squared);
  return all;
}

Bounds sweep(Bounds bounds, const Transform& transform) {
  // Step by step, since each may loop with a period of its own.
  for (const TransformStep& step : transform.steps) {
    std::vector<double> times;
    addSampleTimes(step.amount, times);
    addSampleTimes(step.axis, times);
    bounds = times.empty() ? moved(bounds, matrixAt(step, 0))
                           : around(times.size(), [&](size_t i) { return moved(bounds, matrixAt(step, times[i])); });
  }
  return bounds;
}

Sphere enclose(std::span<const Bounds> all) {
  const Bounds bounds = around(all.size(), [&](size_t i) { return all[i]; });
  return {{bounds.centre.x, bounds.centre.y, bounds.centre.z}, bounds.radius > 0 ? bounds.radius : 1};
}

void addDepths(const Bounds& bounds, const Camera& camera, DepthRange& range) {
  std::vector<double> times{0};
  addSampleTimes(camera.eye, times);
  addSampleTimes(camera.target, times);
  for (int sample = 1; camera.mount && !camera.mount->isConstant() && sample < kSamplesBetweenKeys; ++sample)
    times.push_back(camera.mount->steps.front().rig->clip.seconds * sample / kSamplesBetweenKeys);
  for (const double seconds : times) {
    const glm::dvec4 row = depthRowAt(camera, seconds);
    const double middle = glm::dot(row, glm::dvec4(bounds.centre, 1));
    const double reach = std::min(bounds.radius, glm::dot(glm::abs(glm::dvec3(row) * bounds.halfSides), glm::dvec3(1)));
    range = {std::min(range.nearest, middle - reach), std::max(range.farthest, middle + reach)};
  }
}

}  // namespace glshot
