#pragma once

#include <vector>

#include "render/draw/draw_site.h"

// From a value as the scene wrote it to the numbers of the type that a shader declares.
namespace glshot {

bool changesWithTime(const Value& value, const Draw& draw);

// The 32-bit words of all of a uniform's active elements, tightly packed. Bad input if `value` does not fit it.
void evaluateUniform(const Value& value, const gl::Variable& uniform, std::string_view block, const DrawSite& site,
                     const Moment& moment, std::vector<uint32_t>& words);

// Four words for each column of a constant attribute, with what is missing taken from (0, 0, 0, 1).
std::vector<uint32_t> evaluateAttribute(const Value& value, const gl::Variable& attribute, const DrawSite& site,
                                        const Moment& moment);

}  // namespace glshot
