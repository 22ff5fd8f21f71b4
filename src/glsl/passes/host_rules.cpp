#include "glsl/passes/rewrite.h"

// What some hosts' shaders take for granted, and GLSL ES does not give.
namespace glshot::glsl {

void spellOutConversions(Rewrite& rewrite) {
  if (!rewrite.version.isEs) return;
  for (const Expression& value : rewrite.tree.expressions) {
    if (value.convertedTo != nullptr) rewrite.edits.wrap(value.span, fmt::format("{}(", value.convertedTo->name), ")");
  }
}

void turnUpsideDown(Rewrite& rewrite, bool feedsRasteriser) {
  if (feedsRasteriser) rewrite.finish += "gl_Position.y = -gl_Position.y;\n";
  for (const Expression* use : rewrite.tree.builtInUses) {
    if (use->text != "gl_FragCoord") continue;
    rewrite.declare(fmt::format(
        "uniform vec2 {0};\nvec4 glshot_fromTop(vec4 place) {{ return vec4(place.x, {0}.y - place.y, place.zw); }}",
        kSurfaceSizeUniform));
    rewrite.edits.wrap(use->span, "glshot_fromTop(", ")");
  }
}

}  // namespace glshot::glsl
