#include "render/draw/draw_objects.h"

#include <array>
#include <bit>

#include "gpu/gl/buffers.h"
#include "render/draw/vertex_input.h"

namespace glshot {
namespace {

constexpr std::array<uint32_t, 2> kUnspent{2, 0};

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

LoopProbe::LoopProbe(const ProgramSource& source)
    : source_(&source), buffer_(gl::makeBuffer(sizeof kUnspent, kUnspent.data(), GL_DYNAMIC_READ)) {}

void LoopProbe::bind() const { GL(glBindBufferBase, GL_SHADER_STORAGE_BUFFER, kLoopProbeBinding, buffer_.get()); }

void LoopProbe::throwIfSpent() const {
  // llvmpipe does not wait for a fragment shader's stores when a buffer is mapped.
  GL(glFinish);
  GL(glMemoryBarrier, GL_BUFFER_UPDATE_BARRIER_BIT);
  uint32_t stages = 0;
  gl::readBuffer(buffer_, sizeof(uint32_t), sizeof stages, &stages);
  if (stages == 0) return;
  const auto stage = static_cast<Stage>(std::countr_zero(stages));
  throw environmentFailure(source_->find(stage)->where,
                           "the {} shader's loops ran past 65,535 iterations, where llvmpipe cuts them short, so the "
                           "picture would be wrong. All loops "
                           "of an invocation share that budget. Use fewer iterations, spread the work over passes or "
                           "frames, or draw on a GPU (--device gpu)",
                           nameOf(stage));
}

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
