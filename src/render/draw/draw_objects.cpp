#include "render/draw/draw_objects.h"

#include <algorithm>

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

DrawObjects::Linked& DrawObjects::programFor(const DrawSite& site) {
  const ProgramSource& source = *site.draw.program;
  const bool tiled = site.workspace.isTiled(site.pass);
  const bool clamps = site.workspace.needsClamping(site.pass);
  const bool isWide = std::ranges::any_of(site.workspace.surfacesOf(site.pass), [](const Surface* surface) {
    return surface->spec.format.storage == Storage::Float;
  });
  Linked& linked = programs_[{&source, tiled, clamps, isWide}];
  if (linked.failure) throw Error(*linked.failure);
  if (linked.program) return linked;
  try {
    auto [program, plan] =
        site.workspace.context.programs.get(source, {.tiled = tiled, .clampOutput = clamps, .hasWideTarget = isWide});
    if (tiled) requireMovable(source);
    if (plan->words > 0) {
      const Size surface = source.inspection.debug ? site.workspace.sizeOf(site.pass) : site.workspace.size;
      const gl::Capabilities& driver = site.workspace.context.driver;
      driver.requireAtMost(static_cast<int64_t>(linked.channel.emplace(source, std::move(plan), surface).bytes()),
                           driver.storageBlockBytes, "the number of bytes that the shader reports", site.draw.where);
      channels_.push_back(&*linked.channel);
    }
    linked.program = std::move(program);
  } catch (const Error& error) {
    linked.failure = error;
    throw;
  }
  return linked;
}

GLuint DrawObjects::vertexArrayFor(const Program& program, const DrawSite& site) {
  gl::VertexArray& array = vertexArrays_[vertexArrayKey(program, *site.draw.geometry)];
  if (!array) array = makeVertexArray(program, site);
  return array.get();
}

void DrawObjects::openChannel(Linked& linked, const DrawSite& site, const Moment& moment) {
  ChannelBuffer& channel = linked.channel.value();
  channel.bind();
  const Inspection& inspection = site.draw.program->inspection;
  if (inspection.isEmpty()) return;

  // Each tile runs all else again, which must count once.
  const Workspace& workspace = site.workspace;
  const bool isTiled = workspace.isTiled(site.pass);
  const int repeatedStages = isTiled ? 1 << static_cast<int>(Stage::Fragment) : 0;
  const int stages = !moment.isObserved ? 0 : moment.tile == workspace.tiles.front() ? ~0 : repeatedStages;
  const Rect tile = isTiled ? moment.tile : Rect{};
  const int top = site.pass.dispatch ? 0 : workspace.sizeOf(site.pass).height - 1 - tile.y;
  const PixelGrid& grid = channel.grid();
  const bool marks = inspection.marksPixels && site.pass.targets.empty();
  GL(glUniform4i, linked.program->channelView, tile.x, top, grid.columns(), grid.shift);
  GL(glUniform4i, linked.program->channelDraw, stages, &site.pass - workspace.scene.passes.data(),
     debuggedDraws_.size(), marks ? grid.wordsOfBits() : 0);
  GL(glUniform3i, linked.program->channelRound, 0, 0, 0);
  if (inspection.debug) debuggedDraws_.push_back(&site.draw);
}

Observations DrawObjects::readChannels(bool isLastFrame) {
  Observations observations{.draws = std::exchange(debuggedDraws_, {})};
  for (ChannelBuffer* channel : channels_) {
    channel->read(observations);
    if (isLastFrame) observations.coverage.add(channel->coverage());
  }
  return observations;
}

}  // namespace glshot
