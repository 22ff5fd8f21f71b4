#include "load/read/fit.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "load/read/stored.h"
#include "scene/motion.h"

namespace glshot {
namespace {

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
  constexpr int kSamplesBetweenKeys = 61;  // prime, so that whole turns do not all land on the same few angles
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

}  // namespace glshot
