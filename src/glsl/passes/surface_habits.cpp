#include <algorithm>

#include "glsl/passes/rewrite.h"

// Makes up for what the surface that is drawn on does not do by itself.
namespace glshot::glsl {

// Normalised integers clamp a colour before it is blended, and the floats that stand in for them do not.
void clampOutput(Rewrite& rewrite) {
  const DeclaredName* output = rewrite.facts.outputAt(0);
  if (output == nullptr || !output->type->base().isReal()) return;
  std::string color = rewrite.isRaised() ? "glshot_colors[0]" : "gl_FragColor";
  for (const Variable& variable : rewrite.tree.variables) {
    if (variable.depth > 0 || variable.name != output->name) continue;
    if (variable.storage != Storage::Out && variable.storage != Storage::InOut) continue;
    const bool isArray = variable.type->isArray() || variable.storage == Storage::InOut;  // see keepFetchedOutputs
    color = fmt::format("{}{}", Span::of(variable.token), isArray ? "[0]" : "");
  }
  rewrite.declare(
      fmt::format("{0} glshot_clamped({0} color) {{ return clamp(color, 0.0, 1.0); }}", output->type->base().name));
  rewrite.finish += fmt::format("{0} = glshot_clamped({0});\n", color);
}

// A cube's faces are drawn one at a time, so each leaves out the vertices that gl_Layer sends to the others. The layer
// is kept in a variable, since shaders count on it to outlast EmitVertex.
void emitToOwnLayer(Rewrite& rewrite) {
  const auto isLayer = [](const Expression* use) { return use->text == "gl_Layer"; };
  if (std::ranges::none_of(rewrite.tree.builtInUses, isLayer)) return;
  const std::string layer = renamed("gl_Layer");
  rewrite.declare(fmt::format("uniform int {};\nint {} = 0;", kLayerUniform, layer));
  for (const Expression* use : rewrite.tree.builtInUses) {
    if (isLayer(use)) rewrite.edits.respell(use->token, layer);
  }
  for (const Statement& statement : rewrite.tree.statements) {
    if (statement.kind != Statement::Kind::Expression || !emitsVertex(*statement.expression)) continue;
    rewrite.edits.wrap(statement.span,
                       fmt::format("{{ if ({0} < 0 || {0} == {1}) {{ gl_Layer = {1};", kLayerUniform, layer), "} }");
  }
}

}  // namespace glshot::glsl
