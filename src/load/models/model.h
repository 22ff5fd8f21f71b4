#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "base/input_files.h"
#include "load/models/material.h"
#include "scene/posing.h"

// What a model file of any format becomes. Every index in it is in range, and every position is finite.
namespace glshot {

struct Box {
  glm::dvec3 lowest{HUGE_VAL};
  glm::dvec3 highest{-HUGE_VAL};

  void add(const glm::dvec3& point) {
    lowest = glm::min(lowest, point);
    highest = glm::max(highest, point);
  }
};

// It stands at its node's origin, and shines along -z.
struct Light {
  size_t node = 0;
  bool isDirectional = false;
  glm::dvec3 intensity{1};  // with its colour: lux for a directional light, else candela
  std::optional<double> range;
  std::optional<std::array<double, 2>> cone;  // a spot's inner and outer angle, in radians
};

// It stands at its node's origin, and looks along -z.
struct ModelCamera {
  std::string name;
  std::optional<size_t> node;
  double fov = 45;                    // degrees, vertical
  std::optional<double> orthoHeight;  // in place of `fov`
  double aspect = 0;                  // 0: any
  double near = 0.1;
  std::optional<double> far;
};

struct Model {
  bool isGltf = false;  // its colours are linear, its winding can be trusted, and it is shaded physically by default
  std::vector<Node> nodes;
  std::vector<Placement> placements;
  std::vector<Material> materials;
  std::vector<Clip> clips;
  std::vector<Light> lights;
  std::vector<ModelCamera> cameras;
  std::vector<std::string> extensions;
};

bool hasMeshExtension(const Path& path);

// ".obj, .gltf, ...", for messages.
std::string meshExtensions();

Model loadModel(const Path& path, const Location& namedAt, InputFiles& files, Diagnostics& warnings);

}  // namespace glshot
