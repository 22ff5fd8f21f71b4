#pragma once

#include <optional>
#include <span>
#include <vector>

#include "glsl/source/source.h"

namespace glshot::glsl {

// "#error glshot_mistake_3" stands for ShaderSource::mistakes[3].
constexpr std::string_view kMistakeMarker = "glshot_mistake_";

// Fills in all of a ShaderSource but its interface, of which it sets the version. `path` is the file that the pieces
// are, if they are one.
ShaderSource expandIncludes(std::vector<SourcePiece> pieces, const std::optional<Path>& path, const Path& folder,
                            std::span<const Path> includeFolders, InputFiles& inputs,
                            std::span<const std::string> predefined = {});

}  // namespace glshot::glsl
