#pragma once

#include "load/json/json.h"
#include "scene/values.h"

// Reads what may change with time: uniforms' values, transforms and cameras.
namespace glshot {

// Whether this is {"keys": [[seconds, value], ...]}, and no struct.
bool hasKeyframes(const Json& value);

Value readValue(const Json& value, ErrorList& mistakes);

Transform readTransform(const Json& steps, ErrorList& mistakes);

// One from a "file" comes back empty, and a fitted one without its sphere.
Camera readCamera(const Json& object, ErrorList& mistakes);

}  // namespace glshot
