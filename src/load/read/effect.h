#pragma once

#include <map>
#include <memory>

#include "load/read/scene_builder.h"

namespace glshot {

using SharedValues = std::map<std::string, std::shared_ptr<const Value>>;

// The settings of the built-in shader.
struct Effect {
  SharedValues uniforms;
  bool lit = true;
  Combine combine = Combine::Modulate;
};

// Null gives the defaults.
Effect readEffect(const Json* object, ErrorList& mistakes);

}  // namespace glshot
