#include "gpu/gl/types.h"

#include <fmt/core.h>

#include <array>

namespace glshot::gl {
namespace {

constexpr GLenum kVectors[4][4] = {{GL_FLOAT, GL_FLOAT_VEC2, GL_FLOAT_VEC3, GL_FLOAT_VEC4},
                                   {GL_INT, GL_INT_VEC2, GL_INT_VEC3, GL_INT_VEC4},
                                   {GL_UNSIGNED_INT, GL_UNSIGNED_INT_VEC2, GL_UNSIGNED_INT_VEC3, GL_UNSIGNED_INT_VEC4},
                                   {GL_BOOL, GL_BOOL_VEC2, GL_BOOL_VEC3, GL_BOOL_VEC4}};

constexpr GLenum kMatrices[3][3] = {{GL_FLOAT_MAT2, GL_FLOAT_MAT2x3, GL_FLOAT_MAT2x4},
                                    {GL_FLOAT_MAT3x2, GL_FLOAT_MAT3, GL_FLOAT_MAT3x4},
                                    {GL_FLOAT_MAT4x2, GL_FLOAT_MAT4x3, GL_FLOAT_MAT4}};

struct SamplerFamily {
  GLenum target;
  const char* suffix;
  std::array<GLenum, 3> byScalar;
  GLenum shadow;
};

constexpr SamplerFamily kSamplers[] = {
    {GL_TEXTURE_2D, "2D", {GL_SAMPLER_2D, GL_INT_SAMPLER_2D, GL_UNSIGNED_INT_SAMPLER_2D}, GL_SAMPLER_2D_SHADOW},
    {GL_TEXTURE_3D, "3D", {GL_SAMPLER_3D, GL_INT_SAMPLER_3D, GL_UNSIGNED_INT_SAMPLER_3D}, GL_NONE},
    {GL_TEXTURE_CUBE_MAP,
     "Cube",
     {GL_SAMPLER_CUBE, GL_INT_SAMPLER_CUBE, GL_UNSIGNED_INT_SAMPLER_CUBE},
     GL_SAMPLER_CUBE_SHADOW},
    {GL_TEXTURE_2D_ARRAY,
     "2DArray",
     {GL_SAMPLER_2D_ARRAY, GL_INT_SAMPLER_2D_ARRAY, GL_UNSIGNED_INT_SAMPLER_2D_ARRAY},
     GL_SAMPLER_2D_ARRAY_SHADOW}};

}  // namespace

Type Type::of(GLenum type) {
  for (int i = 0; i < 4; ++i) {
    for (int j = 0; j < 4; ++j) {
      if (kVectors[i][j] == type) return {Kind::Numbers, static_cast<Scalar>(i), j + 1};
      if (i < 3 && j < 3 && kMatrices[i][j] == type) return {Kind::Numbers, Scalar::Float, j + 2, i + 2};
    }
  }
  for (const SamplerFamily& family : kSamplers) {
    if (family.shadow == type) return {.kind = Kind::Sampler, .textureTarget = family.target, .shadow = true};
    for (int i = 0; i < 3; ++i) {
      if (family.byScalar[i] == type)
        return {.kind = Kind::Sampler, .scalar = static_cast<Scalar>(i), .textureTarget = family.target};
    }
  }
  return {};
}

std::string Type::name() const {
  const auto index = static_cast<size_t>(scalar);
  const char* prefix = std::array{"", "i", "u", "b"}[index];
  for (const SamplerFamily& family : kSamplers) {
    if (family.target == textureTarget)
      return fmt::format("{}sampler{}{}", prefix, family.suffix, shadow ? "Shadow" : "");
  }
  if (columns > 1) return rows == columns ? fmt::format("mat{}", rows) : fmt::format("mat{}x{}", columns, rows);
  return rows > 1 ? fmt::format("{}vec{}", prefix, rows) : std::array{"float", "int", "uint", "bool"}[index];
}

void setUniform(GLint location, const Type& type, int count, const void* values) {
#define GLSHOT_NAMED(function) \
  std::pair { #function, &(function) }
  constexpr std::array kFloat{GLSHOT_NAMED(glUniform1fv), GLSHOT_NAMED(glUniform2fv), GLSHOT_NAMED(glUniform3fv),
                              GLSHOT_NAMED(glUniform4fv)};
  constexpr std::array kInt{GLSHOT_NAMED(glUniform1iv), GLSHOT_NAMED(glUniform2iv), GLSHOT_NAMED(glUniform3iv),
                            GLSHOT_NAMED(glUniform4iv)};
  constexpr std::array kUInt{GLSHOT_NAMED(glUniform1uiv), GLSHOT_NAMED(glUniform2uiv), GLSHOT_NAMED(glUniform3uiv),
                             GLSHOT_NAMED(glUniform4uiv)};
  constexpr std::array kMatrix{
      GLSHOT_NAMED(glUniformMatrix2fv),   GLSHOT_NAMED(glUniformMatrix2x3fv), GLSHOT_NAMED(glUniformMatrix2x4fv),
      GLSHOT_NAMED(glUniformMatrix3x2fv), GLSHOT_NAMED(glUniformMatrix3fv),   GLSHOT_NAMED(glUniformMatrix3x4fv),
      GLSHOT_NAMED(glUniformMatrix4x2fv), GLSHOT_NAMED(glUniformMatrix4x3fv), GLSHOT_NAMED(glUniformMatrix4fv)};
#undef GLSHOT_NAMED
  const auto set = [&](const auto& named, auto... rest) {
    call<true>(named.first, named.second, location, count, rest...);
  };
  if (type.columns > 1) {
    set(kMatrix[3 * (type.columns - 2) + type.rows - 2], GL_FALSE, static_cast<const GLfloat*>(values));
  } else if (type.scalar == Scalar::Float) {
    set(kFloat[type.rows - 1], static_cast<const GLfloat*>(values));
  } else if (type.scalar == Scalar::UInt) {
    set(kUInt[type.rows - 1], static_cast<const GLuint*>(values));
  } else {
    set(kInt[type.rows - 1], static_cast<const GLint*>(values));
  }
}

}  // namespace glshot::gl
