#include "scene/scene.h"

#include <set>

namespace glshot {

Size Target::sizeFor(Size output) const { return size.value_or(scaled(output, scale)); }

Diagnostics analysisWarnings(const Scene& scene) {
  std::set<Diagnostic> warnings;
  for (const Pass& pass : scene.passes) {
    for (const Draw& draw : pass.draws) {
      for (const SharedShader& shader : draw.program->stages) {
        if (!shader->facts.failure) continue;
        Diagnostic warning = *shader->facts.failure;
        warning.status = Status::Ok;
        warning.message = fmt::format(
            "glshot could not analyse this shader ({}), though the driver accepts it; it may differ from a browser's "
            "in unset variables and undefined operations, and loops that the driver cuts short may go unnoticed",
            warning.message);
        warnings.insert(std::move(warning));
      }
    }
  }
  return {warnings.begin(), warnings.end()};
}

}  // namespace glshot
