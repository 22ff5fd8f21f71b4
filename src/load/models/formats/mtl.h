#pragma once

#include <map>
#include <string>

#include "load/models/model_file.h"

namespace glshot {

using NamedMaterials = std::map<std::string, Material, std::less<>>;

// Adds the materials of an OBJ's MTL file.
void readMtl(const Path& path, const Location& namedAt, ModelFile& file, NamedMaterials& materials);

}  // namespace glshot
