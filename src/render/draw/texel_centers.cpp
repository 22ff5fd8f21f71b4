#include "render/draw/texel_centers.h"

#include <algorithm>

#include "glsl/syntax/tree.h"

namespace glshot {
namespace {

// The full-screen vertex shader gives every input the same coordinates.
bool isViewportPosition(const glsl::Expression& value, const glsl::Tree& tree) {
  if (value.kind == glsl::Expression::Kind::Swizzle)
    return (value.text == "xy" || value.text == "st") && isViewportPosition(value.operand(0), tree);
  const glsl::Variable* variable = value.kind == glsl::Expression::Kind::Name ? value.variable : nullptr;
  if (variable == nullptr || variable->isParameter || variable->writes > 0) return false;
  if (variable->storage == glsl::Storage::In) return !tree.find(variable->declaration->qualifiers, "flat");
  return variable->initialiser != nullptr && variable->initialiser->statement != nullptr &&
         isViewportPosition(*variable->initialiser, tree);
}

bool isPlainLookUp(const glsl::Expression* call, const glsl::Tree& tree) {
  return call != nullptr && (call->isBuiltInCall("texture2D") || call->isBuiltInCall("texture")) &&
         call->operands.size() == 2 && isViewportPosition(call->operand(1), tree);
}

}  // namespace

bool samplesOnlyTexelCenters(const DrawSite& site, std::string_view sampler, Size texture) {
  // Up to here, rounding moves a coordinate by less than the 1/256 of a texel that filters resolve.
  constexpr int kLongestSide = 4096;
  const ProgramSource& program = *site.draw.program;
  const ShaderSource* fragment = program.find(Stage::Fragment);
  if (!program.fullScreen || !program.highPrecision || fragment->facts.failure) return false;
  if (site.viewport().size() != texture || std::max(texture.width, texture.height) > kLongestSide) return false;
  if (site.workspace.isTiled(site.pass) || site.workspace.surfacesOf(site.pass).front()->spec.color.samples > 1)
    return false;

  const glsl::Tree& tree = *fragment->tree;
  bool isUsed = false;
  for (const glsl::Expression& use : tree.expressions) {
    if (use.variable == nullptr || use.variable->name != sampler) continue;
    if (!isPlainLookUp(use.parent, tree)) return false;
    isUsed = true;
  }
  return isUsed;
}

}  // namespace glshot
