#pragma once

#include <deque>
#include <optional>

#include "base/input_files.h"
#include "load/input.h"
#include "load/json/json.h"

namespace glshot {

// The JSON that an input consists of. A bare shader or a mesh is given as the scene that would name it.
struct Sources {
  std::optional<Json> job;
  std::deque<Json> scenes;        // each extends the one before, and the first may be a Shadertoy export
  bool startsWithShader = false;  // the first stands for a bare shader
  Location where;
  ErrorList mistakes;  // those that did not stop the reading
};

Sources openSources(const Input& input, InputFiles& files);

// The scene that calls each of Overrides::expressions.
Sources sourcesOfExpressions(const Overrides& overrides);

}  // namespace glshot
