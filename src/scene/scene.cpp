#include "scene/scene.h"

#include <algorithm>

#include "glsl/formula.h"

namespace glshot {

Size Target::sizeFor(Size output) const {
  if (!sizeFormula) return size.value_or(scaled(output, scale));
  const glsl::Values resolution{1.0 * output.width, 1.0 * output.height};
  const std::optional<glsl::Values> sides = evaluateFormula(*sizeFormula, {&resolution, 1});
  if (!sides)
    throw badInput(where, "the size of \"{}\" has no value for an output of {}x{}", name, output.width, output.height);
  const auto whole = [](double side) { return static_cast<int>(std::clamp<double>(side, 1, INT_MAX)); };
  return scaled({whole(sides->front()), whole(sides->back())}, scale);
}

std::set<SharedShader> usersShadersOf(const Scene& scene) {
  std::set<SharedShader> shaders;
  for (const Pass& pass : scene.passes) {
    for (const Draw& draw : pass.draws) {
      std::ranges::copy_if(draw.program->stages, std::inserter(shaders, shaders.end()),
                           [](const SharedShader& shader) { return !shader->isStock; });
    }
  }
  return shaders;
}

const ShaderSource* firstDesktopShaderOf(const Scene& scene) {
  for (const Pass& pass : scene.passes) {
    for (const Draw& draw : pass.draws) {
      for (const SharedShader& shader : draw.program->stages) {
        if (!shader->isStock && !shader->version.isEs) return shader.get();
      }
    }
  }
  return nullptr;
}

Diagnostics analysisWarnings(const Scene& scene) {
  std::set<Diagnostic> warnings;
  for (const SharedShader& shader : usersShadersOf(scene)) {
    if (!shader->facts.failure) continue;
    Diagnostic warning = *shader->facts.failure;
    warning.status = Status::Ok;
    warning.message = fmt::format(
        "glshot could not analyse this shader ({}), though the driver accepts it; it may differ from a browser's "
        "in unset variables and undefined operations, and loops that the driver cuts short may go unnoticed",
        warning.message);
    warnings.insert(std::move(warning));
  }
  return {warnings.begin(), warnings.end()};
}

}  // namespace glshot
