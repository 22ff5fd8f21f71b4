#pragma once

#include <glm/mat4x4.hpp>
#include <vector>

#include "render/draw/draw_site.h"

// The values of u_time, u_resolution and their like.
namespace glshot {

// In the shape of `type`, or empty if the value cannot take it.
std::vector<double> builtInNumbers(const BuiltInValue& value, const gl::Type& type, const DrawSite& site,
                                   const Moment& moment);

gl::Type usualTypeOf(BuiltIn kind);

bool changesWithTime(BuiltIn kind, const Draw& draw);

// A mat4 whole, or its upper left for a mat3. Empty for any other type.
std::vector<double> matrixNumbers(const glm::dmat4& matrix, const gl::Type& type);

}  // namespace glshot
