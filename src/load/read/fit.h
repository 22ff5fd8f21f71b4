#pragma once

#include <glm/mat3x3.hpp>
#include <span>

#include "scene/scene.h"

// What a "fit" camera has to hold.
namespace glshot {

// All lies both within the radius and within the box, which keeps the fit tight under uneven scaling.
struct Bounds {
  glm::dvec3 centre{0};
  double radius = 0;
  glm::dmat3 halfSides{0};
};

// `rows` values of an attribute that has data or is a constant.
Bounds boundsOf(const Attribute& positions, size_t rows);

// Holds `bounds` wherever the transform takes it, at any time.
Bounds sweep(Bounds bounds, const Transform& transform);

Sphere enclose(std::span<const Bounds> all);

}  // namespace glshot
