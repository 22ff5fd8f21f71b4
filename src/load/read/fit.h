#pragma once

#include <cmath>
#include <glm/mat3x3.hpp>
#include <span>

#include "scene/scene.h"

// What a camera has to hold.
namespace glshot {

// All lies both within the radius and within the box, which keeps the fit tight under uneven scaling.
struct Bounds {
  glm::dvec3 centre{0};
  double radius = 0;
  glm::dmat3 halfSides{0};
};

// `rows` values of an attribute that has data or is a constant.
Bounds boundsOf(const Attribute& positions, size_t rows);

// Lists of three floats for each position.
Bounds boundsOf(std::span<const SharedBytes> positions);

// Holds `bounds` wherever the transform takes it, at any time.
Bounds sweep(Bounds bounds, const Transform& transform);

Sphere enclose(std::span<const Bounds> all);

// Along a camera's line of sight.
struct DepthRange {
  double nearest = HUGE_VAL;
  double farthest = -HUGE_VAL;
};

// Widens `range` to where `bounds` lie at any time, before a camera that is not fitted.
void addDepths(const Bounds& bounds, const Camera& camera, DepthRange& range);

}  // namespace glshot
