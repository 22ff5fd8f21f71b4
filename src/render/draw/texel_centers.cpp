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

bool hasOnlyPlainLookUps(std::string_view sampler, const glsl::Tree& tree) {
  bool isUsed = false;
  for (const glsl::Expression& use : tree.expressions) {
    if (use.variable == nullptr || use.variable->name != sampler) continue;
    if (!isPlainLookUp(use.parent, tree)) return false;
    isUsed = true;
  }
  return isUsed;
}

}  // namespace

bool filteringChangesNothing(const DrawSite& site, std::string_view sampler, const TextureBinding& binding,
                             const Texture& texture) {
  // Up to here, rounding moves a coordinate by less than the 1/256 of a texel that llvmpipe's 8-bit filter resolves.
  constexpr int kLongestSide = 4096;
  const Size size{texture.extent()[0], texture.extent()[1]};
  const bool isPlainTexture = texture.format().storage == Storage::Unorm8 && !binding.source->srgb &&
                              binding.sampling == Sampling{} && std::max(size.width, size.height) <= kLongestSide;
  const ProgramSource& program = *site.draw.program;
  if (!isPlainTexture || !site.workspace.context.driver.has(gl::Quirk::SlowLinearFilter) || !program.fullScreen ||
      program.precision != PrecisionMode::High)
    return false;
  const bool coversEachTexelOnce = site.viewport().size() == size && !site.workspace.isTiled(site.pass) &&
                                   site.workspace.surfacesOf(site.pass).front()->spec.color.samples <= 1;
  const ShaderSource& fragment = *program.find(Stage::Fragment);
  return coversEachTexelOnce && !fragment.facts.failure && hasOnlyPlainLookUps(sampler, *fragment.tree);
}

}  // namespace glshot
