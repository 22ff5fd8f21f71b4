#include "scene/rig.h"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <glm/ext/matrix_transform.hpp>

namespace glshot {
namespace {

// A clip's length is a float, which can lie just past the frame that should start it again.
float secondsIntoClip(double seconds, double length) {
  constexpr double kSlack = 1e-7;
  return length > 0 ? static_cast<float>(seconds - length * std::floor(seconds / length + kSlack)) : 0;
}

glm::dquat rotationOf(const std::vector<double>& value) {
  return glm::normalize(glm::dquat(value[3], value[0], value[1], value[2]));
}

std::vector<double> valueAt(const Track& track, float seconds) {
  const bool isSpline = track.interpolation == Track::Interpolation::CubicSpline;
  const size_t perKey = isSpline ? 3 : 1;
  const size_t width = track.values.size() / track.seconds.size() / perKey;
  // `side` is -1 for the tangent before the key's value, and 1 for the one after.
  const auto stored = [&](size_t key, int side = 0) {
    const float* first = track.values.data() + (key * perKey + perKey / 2 + side) * width;
    return std::vector<double>(first, first + width);
  };
  const size_t later = std::ranges::upper_bound(track.seconds, seconds) - track.seconds.begin();
  if (later == 0) return stored(0);
  std::vector<double> value = stored(later - 1);
  if (later == track.seconds.size() || track.interpolation == Track::Interpolation::Step) return value;

  const std::vector<double> next = stored(later);
  const double span = double{track.seconds[later]} - track.seconds[later - 1];
  const double t = (double{seconds} - track.seconds[later - 1]) / span;
  if (isSpline) {
    const std::vector<double> leaving = stored(later - 1, 1);
    const std::vector<double> arriving = stored(later, -1);
    for (size_t i = 0; i < width; ++i) {
      value[i] = std::lerp(value[i], next[i], t * t * (3 - 2 * t)) +
                 span * t * (1 - t) * ((1 - t) * leaving[i] - t * arriving[i]);
    }
  } else if (track.property == Track::Property::Rotation) {
    const glm::dquat between = glm::slerp(rotationOf(value), rotationOf(next), t);
    value = {between.x, between.y, between.z, between.w};
  } else {
    for (size_t i = 0; i < width; ++i) value[i] = std::lerp(value[i], next[i], t);
  }
  return value;
}

void applyTrack(const Track& track, float seconds, Node& node) {
  assert(!node.matrix || track.property == Track::Property::Weights);
  std::vector<double> value = valueAt(track, seconds);
  switch (track.property) {
    case Track::Property::Translation: node.translation = {value[0], value[1], value[2]}; break;
    case Track::Property::Rotation: node.rotation = rotationOf(value); break;
    case Track::Property::Scale: node.scale = {value[0], value[1], value[2]}; break;
    case Track::Property::Weights: node.weights = std::move(value); break;
  }
}

}  // namespace

glm::dmat4 matrixOf(const Node& node) {
  if (node.matrix) return *node.matrix;
  return glm::scale(glm::translate(glm::dmat4(1), node.translation) * glm::mat4_cast(node.rotation), node.scale);
}

Pose poseAt(const Rig& rig, double seconds) {
  std::vector<Node> nodes = rig.nodes;
  const float clipSeconds = secondsIntoClip(seconds, rig.clip.seconds);
  for (const Track& track : rig.clip.tracks) applyTrack(track, clipSeconds, nodes[track.node]);

  Pose pose{std::vector<glm::dmat4>(nodes.size())};
  const glm::dmat4 root = glm::translate(glm::dmat4(1), -rig.origin);
  std::vector<bool> isPlaced(nodes.size());
  const auto place = [&](const auto& self, size_t index) -> const glm::dmat4& {
    const Node& node = nodes[index];
    if (!isPlaced[index]) pose.matrices[index] = (node.parent ? self(self, *node.parent) : root) * matrixOf(node);
    isPlaced[index] = true;
    return pose.matrices[index];
  };
  for (size_t index = 0; index < nodes.size(); ++index) {
    place(place, index);
    pose.weights.push_back(std::move(nodes[index].weights));
  }
  return pose;
}

Rig chainOf(const Rig& rig, size_t node) {
  Rig chain{.clip = {.seconds = rig.clip.seconds}, .origin = rig.origin};
  for (std::optional<size_t> link = node; link; link = rig.nodes[*link].parent) {
    for (const Track& track : rig.clip.tracks) {
      if (track.node != *link || track.property == Track::Property::Weights) continue;
      chain.clip.tracks.emplace_back(track).node = chain.nodes.size();
    }
    Node& copy = chain.nodes.emplace_back(rig.nodes[*link]);
    if (copy.parent) copy.parent = chain.nodes.size();
  }
  return chain;
}

}  // namespace glshot
