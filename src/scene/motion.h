#pragma once

#include <glm/mat4x4.hpp>

#include "scene/scene.h"

namespace glshot {

glm::dmat4 matrixAt(const TransformStep& step, double seconds);
glm::dmat4 matrixAt(const Transform& transform, double seconds);

Transform translationBy(const glm::dvec3& offset);
// `first` acts on the vertex first.
Transform chained(Transform first, const Transform& second);

struct CameraMatrices {
  glm::dmat4 view{1};
  glm::dmat4 projection{1};
};

// `aspect` is the viewport's width over its height. Bad input if keys have moved the eye onto the target.
CameraMatrices matricesAt(const Camera& camera, double aspect, double seconds);

// How far a point lies before a camera that is not fitted is the dot product of this with (x, y, z, 1).
glm::dvec4 depthRowAt(const Camera& camera, double seconds);

// The indices of a pass's draws, as they are drawn: in order, but for neighbours with a sortPoint.
std::vector<size_t> drawOrderAt(const Pass& pass, double seconds);

}  // namespace glshot
