#include "render/draw/draw_objects.h"

#include "render/draw/vertex_input.h"

namespace glshot {
namespace {

// Tiles need each stage rewritten.
void requireMovable(const ProgramSource& source) {
  for (const SharedShader& shader : source.stages) {
    if (shader->facts.isParsed) continue;
    Diagnostic error = shader->facts.failure.value();
    error.message =
        fmt::format("glshot could not analyse this shader ({}), so it cannot draw it in tiles", error.message);
    throw Error({error});
  }
}

}  // namespace

const DrawObjects::Linked& DrawObjects::programFor(const DrawSite& site) {
  const ProgramSource& source = *site.draw.program;
  const bool tiled = site.workspace.isTiled(site.pass);
  Linked& linked = programs_[{&source, tiled}];
  if (linked.failure) throw Error(*linked.failure);
  if (linked.program) return linked;
  try {
    std::shared_ptr<Program> program = site.workspace.context.programs.get(source, tiled);
    if (tiled) requireMovable(source);
    linked.program = std::move(program);
  } catch (const Error& error) {
    linked.failure = error;
    throw;
  }
  if (linked.program->probesLoops) probes_.push_back(&linked.probe.emplace(source));
  return linked;
}

GLuint DrawObjects::vertexArrayFor(const Program& program, const DrawSite& site) {
  gl::VertexArray& array = vertexArrays_[vertexArrayKey(program, *site.draw.geometry)];
  if (!array) array = makeVertexArray(program, site);
  return array.get();
}

void DrawObjects::throwIfLoopsWereCut() const {
  for (const LoopProbe* probe : probes_) probe->throwIfSpent();
}

}  // namespace glshot
