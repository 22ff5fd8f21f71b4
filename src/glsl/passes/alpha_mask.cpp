#include "glsl/passes/rewrite.h"

namespace glshot::glsl {

// The fragment is dropped after the user's code, which may take derivatives, and its alpha is read before that code,
// which may discard.
void applyAlphaMask(Rewrite& rewrite) {
  const bool isOld = !rewrite.version.isAtLeast(300, 130);
  const std::string_view precision = rewrite.qualifierFor(Precision::High);
  if (rewrite.stage == Stage::Vertex) {
    rewrite.declare(fmt::format("{0} {1}vec2 {2};\n{0} {1}vec4 {3};\n{4} {1}vec3 glshot_mask;",
                                isOld ? "attribute" : "in", precision, kMaskCoordinates, kMaskColor,
                                isOld ? "varying" : "out"));
    rewrite.start += fmt::format("glshot_mask = vec3({}, {}.a);\n", kMaskCoordinates, kMaskColor);
    return;
  }
  rewrite.declare(
      fmt::format("{0} {1}vec3 glshot_mask;\nuniform {1}sampler2D {2};\nuniform {1}float {3};\nbool glshot_isCutOut;\n"
                  "bool glshot_liesInHole() {{ return glshot_mask.z * {4}({2}, glshot_mask.xy).a < {3}; }}",
                  isOld ? "varying" : "in", precision, kMaskTexture, kMaskCutoff, isOld ? "texture2D" : "texture"));
  rewrite.start += "glshot_isCutOut = glshot_liesInHole();\n";
  rewrite.finish += "if (glshot_isCutOut) discard;\n";
}

}  // namespace glshot::glsl
