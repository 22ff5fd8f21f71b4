#include "scene/motion.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <numeric>

#include "scene/rig.h"

namespace glshot {
namespace {

// Two numbers leave z at `missingZ`, and one stands for all three.
glm::dvec3 vectorAt(const Animated& animated, double seconds, double missingZ = 0) {
  const std::vector<double> value = animated.at(seconds);
  if (value.size() == 1) return glm::dvec3(value[0]);
  return {value[0], value[1], value.size() > 2 ? value[2] : missingZ};
}

glm::dmat4 rotation(double degrees, const glm::dvec3& axis) {
  if (axis == glm::dvec3(0)) return glm::dmat4(1);  // keys can pass through zero
  glm::dmat4 matrix = glm::rotate(glm::dmat4(1), glm::radians(std::fmod(degrees, 360)), axis);
  // cos(90 degrees) comes out as 6e-17, which is enough to move an edge off a pixel's centre.
  for (int column = 0; column < 3; ++column) {
    for (int row = 0; row < 3; ++row) {
      if (std::abs(matrix[column][row]) < 1e-15) matrix[column][row] = 0;
    }
  }
  return matrix;
}

CameraMatrices fitted(const Fit& fit, double aspect, double seconds, const Location& where) {
  constexpr double kNarrowerAngle = 30;
  constexpr double kLeastDepthMargin = 0.04;
  const double margin = fit.margin.at(seconds)[0];
  if (margin < -0.5) throw badInput(where, "the camera's \"margin\" must be -0.5 or more, not {}", margin);
  const double half = glm::radians(kNarrowerAngle / 2);
  const double distance = fit.sphere.radius * (1 + margin) / std::sin(half);
  const double depth = fit.sphere.radius * (1 + std::max(margin, kLeastDepthMargin));
  const double verticalAngle = 2 * std::atan(std::tan(half) / std::min(aspect, 1.0));
  const glm::dvec3 centre(fit.sphere.centre[0], fit.sphere.centre[1], fit.sphere.centre[2]);
  const glm::dmat4 turn =
      rotation(fit.elevation.at(seconds)[0], {1, 0, 0}) * rotation(-fit.azimuth.at(seconds)[0], {0, 1, 0});
  return {glm::translate(glm::translate(glm::dmat4(1), {0, 0, -distance}) * turn, -centre),
          glm::perspective(verticalAngle, aspect, distance - depth, distance + depth)};
}

struct Sight {
  glm::dvec3 eye;
  glm::dvec3 forward;
  glm::dvec3 up;
};

Sight sightAt(const Camera& camera, double seconds) {
  if (camera.mount) {
    const glm::dmat4 matrix = matrixAt(*camera.mount, seconds);
    return {matrix[3], -matrix[2], matrix[1]};
  }
  const glm::dvec3 eye = vectorAt(camera.eye, seconds);
  return {eye, vectorAt(camera.target, seconds) - eye, vectorAt(camera.up, seconds)};
}

glm::dmat4 viewAt(const Camera& camera, double seconds) {
  const auto [eye, forward, up] = sightAt(camera, seconds);
  const auto when = [&] { return camera.isConstant() ? "" : fmt::format(" at {:g} seconds", seconds); };
  if (glm::length(forward) <= 1e-12 * glm::length(eye)) {
    throw badInput(camera.where, "the camera's eye is at its target{}; move one of them", when());
  }
  if (glm::length(glm::cross(glm::normalize(forward), up)) <= 1e-9 * glm::length(up)) {
    throw badInput(camera.where, "the camera looks along its \"up\"{}; give an \"up\" across the line of sight",
                   when());
  }
  return glm::translate(glm::lookAt(glm::dvec3(0), forward, up), -eye);
}

glm::dmat4 projectionAt(const Camera& camera, double aspect, double seconds) {
  const double near = camera.near.at(seconds)[0];
  const double far = camera.far.at(seconds)[0];
  if (far <= near)
    throw badInput(camera.where, "the camera's \"far\" ({}) must be beyond its \"near\" ({})", far, near);
  const double heightening = std::max(camera.leastAspect / aspect, 1.0);
  if (camera.ortho) {
    const double top = heightening * camera.ortho->at(seconds)[0] / 2;
    if (top <= 0) throw badInput(camera.where, "the camera's \"ortho\" height must be above 0");
    return glm::ortho(-top * aspect, top * aspect, -top, top, near, far);
  }
  const double fov = camera.fov.at(seconds)[0];
  if (fov <= 0 || fov >= 180) {
    throw badInput(camera.where, "the camera's \"fov\" must be between 0 and 180 degrees, not {}", fov);
  }
  if (near <= 0) throw badInput(camera.where, "a perspective camera's \"near\" must be above 0, not {}", near);
  return glm::perspective(2 * std::atan(heightening * std::tan(glm::radians(fov) / 2)), aspect, near, far);
}

double depthOf(const Draw& draw, double seconds) {
  glm::dvec4 point = matrixAt(*draw.sortPoint, seconds)[3];
  if (draw.transform) point = matrixAt(*draw.transform, seconds) * point;
  const double depth = draw.camera ? -(matricesAt(*draw.camera, 1, seconds).view * point).z : point.z;
  return std::isnan(depth) ? 0 : depth;
}

}  // namespace

glm::dmat4 matrixAt(const TransformStep& step, double seconds) {
  switch (step.kind) {
    case TransformStep::Kind::Scale: return glm::scale(glm::dmat4(1), vectorAt(step.amount, seconds, 1));
    case TransformStep::Kind::Translate: return glm::translate(glm::dmat4(1), vectorAt(step.amount, seconds));
    case TransformStep::Kind::Node: return poseAt(*step.rig, seconds).matrices.front();
    default: return rotation(step.amount.at(seconds)[0], vectorAt(step.axis, seconds));
  }
}

glm::dmat4 matrixAt(const Transform& transform, double seconds) {
  glm::dmat4 matrix(1);
  for (const TransformStep& step : transform.steps) matrix = matrixAt(step, seconds) * matrix;
  return matrix;
}

Transform translationBy(const glm::dvec3& offset) {
  return {{{TransformStep::Kind::Translate, Animated::constant({offset.x, offset.y, offset.z})}}};
}

Transform chained(Transform first, const Transform& second) {
  first.steps.insert(first.steps.end(), second.steps.begin(), second.steps.end());
  return first;
}

CameraMatrices matricesAt(const Camera& camera, double aspect, double seconds) {
  if (camera.fit) return fitted(*camera.fit, aspect, seconds, camera.where);
  return {viewAt(camera, seconds), projectionAt(camera, aspect, seconds)};
}

glm::dvec4 depthRowAt(const Camera& camera, double seconds) {
  const Sight sight = sightAt(camera, seconds);
  const glm::dvec3 forward = sight.forward / std::max(glm::length(sight.forward), DBL_MIN);
  return {forward, -glm::dot(forward, sight.eye)};
}

std::vector<size_t> drawOrderAt(const Pass& pass, double seconds) {
  std::vector<size_t> order(pass.draws.size());
  std::iota(order.begin(), order.end(), 0);
  std::vector<double> depths(order.size());
  for (auto first = order.begin(); first != order.end();) {
    auto last = first;
    for (; last != order.end() && pass.draws[*last].sortPoint; ++last)
      depths[*last] = depthOf(pass.draws[*last], seconds);
    std::stable_sort(first, last, [&](size_t a, size_t b) { return depths[a] > depths[b]; });
    first = std::max(last, first + 1);
  }
  return order;
}

}  // namespace glshot
