#pragma once

#include "load/read/scene_builder.h"
#include "load/shading/physical.h"

namespace glshot {

// What the keys of keys::kMesh say, whichever model they meet.
struct MeshKeys {
  Look look;
  bool hasEnvironment = false;
  const Json* animation = nullptr;
  bool isZUp = false;
  bool turntable = false;
  std::optional<double> pointSize;
};

// Keeps its mistakes.
MeshKeys readMeshKeys(SceneBuilder& builder, const Settings& settings);

// Nothing for the rest pose.
std::optional<size_t> readClipChoice(const Json* animation, const Model& model);

// The index of one of a model's clips or cameras, given by name or number. Bad input that lists those there are.
size_t readChoice(const Json& value, const std::vector<std::string>& names, std::string_view noun);

}  // namespace glshot
