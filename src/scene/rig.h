#pragma once

#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x4.hpp>
#include <optional>
#include <string>
#include <vector>

// The nodes of a model, and the clips that move them.
namespace glshot {

struct Node {
  std::optional<size_t> parent;  // no node is its own ancestor
  glm::dvec3 translation{0};
  glm::dquat rotation{1, 0, 0, 0};
  glm::dvec3 scale{1};
  std::optional<glm::dmat4> matrix;  // in place of those three, which no track may then change
  std::vector<double> weights;       // of its mesh's morph targets
};

// One property of one node over time.
struct Track {
  enum class Property { Translation, Rotation, Scale, Weights };
  enum class Interpolation { Step, Linear, CubicSpline };

  size_t node = 0;
  Property property = Property::Translation;
  Interpolation interpolation = Interpolation::Linear;
  std::vector<float> seconds;  // in order, and at least one
  // A value for each key: a rotation is x, y, z, w. A spline has three: the tangent before, the value, the one after.
  std::vector<float> values;
};

struct Clip {
  std::string name;
  double seconds = 0;  // after which it starts again
  std::vector<Track> tracks;
};

struct Rig {
  std::vector<Node> nodes;
  Clip clip;             // with no tracks for the rest pose
  glm::dvec3 origin{0};  // poses are measured from here, so that floats can hold a model that stands far away
};

// By node.
struct Pose {
  std::vector<glm::dmat4> matrices;  // with those of its ancestors applied
  std::vector<std::vector<double>> weights;
};

// Of the node alone.
glm::dmat4 matrixOf(const Node& node);

Pose poseAt(const Rig& rig, double seconds);

// The part of the rig that decides where `node` is. That is its first node.
Rig chainOf(const Rig& rig, size_t node);

}  // namespace glshot
