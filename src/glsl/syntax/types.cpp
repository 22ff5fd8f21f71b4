#include "glsl/syntax/types.h"

#include "glsl/source/lexer.h"

namespace glshot::glsl {

bool isNumericType(std::string_view word) {
  return isListed(word,
                  "float vec2 vec3 vec4 int bool uint mat2 mat3 mat4 ivec2 ivec3 ivec4 uvec2 uvec3 uvec4 bvec2 bvec3 "
                  "bvec4 mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4");
}

bool isParameterQualifier(std::string_view word) { return isListed(word, "const in out inout lowp mediump highp"); }

bool isOpaqueType(std::string_view word) {
  if (word.starts_with("is") || word.starts_with("ii") || word.starts_with('u')) word.remove_prefix(1);
  if (word.starts_with("image")) return isListed(word.substr(5), "2D 3D Cube 2DArray Buffer CubeArray");
  return word.starts_with("sampler") &&
         isListed(word.substr(7),
                  "2D 3D Cube 2DArray Buffer CubeArray 2DMS 2DMSArray 2DShadow CubeShadow 2DArrayShadow "
                  "CubeArrayShadow ExternalOES");
}

}  // namespace glshot::glsl
