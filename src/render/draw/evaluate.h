#pragma once

#include <vector>

#include "gpu/gl/reflection.h"
#include "render/resources/workspace.h"

// From a value as the scene wrote it to the numbers of the type that a shader declares.
namespace glshot {

// A draw, and what its built-in values come from.
struct DrawSite {
  Workspace& workspace;
  const Pass& pass;
  const Draw& draw;

  [[nodiscard]] Rect viewport() const;
};

// For a message about a uniform or a sampler that the draw does not give: the draw's line, or for a bare shader, which
// has no such line, the declaration's.
Location placeOfUniform(const Draw& draw, std::string_view name);

bool changesWithTime(const Value& value, const Draw& draw);

// The 32-bit words of all of a uniform's active elements, tightly packed. Bad input if `value` does not fit it.
void evaluateUniform(const Value& value, const gl::Variable& uniform, const DrawSite& site, const Moment& moment,
                     std::vector<uint32_t>& words);

// Four words for each column of a constant attribute, with what is missing taken from (0, 0, 0, 1).
std::vector<uint32_t> evaluateAttribute(const Value& value, const gl::Variable& attribute, const DrawSite& site,
                                        const Moment& moment);

}  // namespace glshot
