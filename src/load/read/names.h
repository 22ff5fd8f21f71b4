#pragma once

#include <set>

#include "load/read/scene_builder.h"

namespace glshot {

// The shaders at or below one level of a scene.
struct ShadersBelow {
  std::set<SharedShader> shaders;
  bool hasBuiltIn = false;
  std::set<std::string> builtInSamplers;  // the built-in shader declares both, but reads those that have coordinates
  bool isIncomplete = false;              // one could not be loaded, and it might declare anything

  void add(const ShadersBelow& inner);
};

// Lists each uniform, texture and storage block given at this level that none of its shaders declares.
void checkNamesMeet(const Settings& settings, const ShadersBelow& below, ErrorList& mistakes);

}  // namespace glshot
