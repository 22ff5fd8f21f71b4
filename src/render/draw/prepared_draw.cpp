#include "render/draw/prepared_draw.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "gpu/gl/types.h"
#include "render/resources/gl_enums.h"
#include "render/surfaces/output_alpha.h"
#include "render/surfaces/tiles.h"

namespace glshot {
namespace {

// A traced draw may be repeated, so it must change no surface.
DrawState stateOf(const Draw& draw) {
  DrawState state = draw.state;
  if (!draw.program->inspection.traces()) return state;
  state.colorMask = {};
  if (state.depth) state.depth->write = false;
  if (state.stencil) state.stencil->writeMask = 0;
  return state;
}

gl::Scalar scalarOf(const glsl::Type& type) {
  return type.scalar == glsl::Scalar::Int    ? gl::Scalar::Int
         : type.scalar == glsl::Scalar::Uint ? gl::Scalar::UInt
                                             : gl::Scalar::Float;
}

}  // namespace

void selectAttachments(const Pass& pass, std::span<const int> leftOut) {
  std::vector<GLenum> attachments(pass.targets.size());
  std::iota(attachments.begin(), attachments.end(), GL_COLOR_ATTACHMENT0);
  for (const int location : leftOut) attachments[location] = GL_NONE;
  GL(glDrawBuffers, attachments.size(), attachments.data());
}

PreparedDraw::PreparedDraw(const DrawSite& site, DrawObjects& objects)
    : site_(site), objects_(&objects), linked_(&objects.programFor(site)), raster_{stateOf(site.draw)} {
  Program& program = *linked_->program;
  ErrorList errors;
  errors.attempt([&] { uniforms_.emplace(program, site); });
  errors.attempt([&] { samplers_.emplace(program, site); });
  errors.attempt([&] { prepareStorage(); });
  if (!site.pass.dispatch) {
    errors.attempt([&] { vertexArray_ = objects.vertexArrayFor(program, site); });
    errors.attempt([&] { constants_.emplace(program, site); });
    errors.attempt([&] { matchOutputs(); });
    errors.attempt([&] { prepareRaster(); });
  }
  errors.throwIfAny();
}

void PreparedDraw::prepareStorage() {
  const Workspace& workspace = site_.workspace;
  for (const gl::Block& block : linked_->program->storageBlocks) {
    const auto found = site_.draw.storage.find(block.name);
    if (found == site_.draw.storage.end()) {
      const std::optional<DeclaredName> declared = declarationOf(site_.draw, &ShaderFacts::storageBlocks, block.name);
      if (declared && !declared->isUsed()) continue;
      throw errorAtDeclaration(
          site_.draw, declared,
          fmt::format(R"(storage block "{}" is used but has no buffer; give it in "storage")", block.name));
    }
    const StorageBinding& binding = found->second;
    const Buffer& buffer = workspace.scene.buffers[binding.buffer];
    // Drivers round a block's size up to that of a vec4.
    if ((buffer.bytes + 15) / 16 * 16 < static_cast<size_t>(block.bytes)) {
      throw badInput(binding.where, R"(storage block "{}" needs {} bytes, and buffer "{}" has {})", block.name,
                     block.bytes, buffer.name, buffer.bytes);
    }
    workspace.context.driver.requireAtMost(static_cast<int64_t>(buffer.bytes),
                                           workspace.context.driver.storageBlockBytes,
                                           "the storage buffer's size in bytes", binding.where);
    const GLuint object = workspace.buffers[binding.buffer].get();
    if (storage_.try_emplace(block.binding, object).first->second != object) {
      throw badInput(binding.where,
                     "storage block \"{}\" shares binding {} with another; give each its own layout(binding = N)",
                     block.name, block.binding);
    }
  }
}

void PreparedDraw::prepareRaster() {
  Workspace& workspace = site_.workspace;
  const gl::Capabilities& driver = workspace.context.driver;
  const Location& where = site_.draw.where;
  const Rect viewport = raster_.viewport.emplace(site_.viewport());
  if (!workspace.isTiled(site_.pass)) {
    driver.requireAtMost(std::max(viewport.width, viewport.height), driver.surfaceSize, "the viewport's longer side",
                         where);
  }
  driver.requireAtMost(std::lround(raster_.lineWidth), driver.lineWidth, "the line width", where);
  if (const Geometry& geometry = *site_.draw.geometry; geometry.primitive == Primitive::Patches)
    driver.requireAtMost(geometry.patchSize, driver.patchSize, "the number of vertices in a patch", where);

  needsStraightColor_ = workspace.isPremultiplied(site_.pass) && !leavePremultiplied(raster_);
  const bool blends = raster_.blend != Blend{};
  // Blending with factors of one and zero leaves 8-bit colours the same.
  bool savesVariant = driver.has(gl::Quirk::RecompilesWithoutBlending);
  for (const Surface* surface : workspace.surfacesOf(site_.pass)) {
    const SurfaceSpec& spec = surface->spec;
    savesVariant = savesVariant && spec.color.format == GL_RGBA8;
    if (blends && spec.format.isInteger())
      throw badInput(where, "{} holds integers, which cannot be blended", spec.name);
    if (blends && spec.format.storage == Storage::Float)
      driver.requireExtension("GL_EXT_float_blend", "blending 32-bit floats", where);
  }
  raster_.blending = blends || savesVariant;
}

// Where an output is missing, is too short or has the wrong type, GL leaves the result undefined and reports nothing.
void PreparedDraw::matchOutputs() {
  const ShaderSource& fragment = *site_.draw.program->find(Stage::Fragment);
  if (!fragment.facts.isParsed) return;
  if (fragment.facts.outputs.empty()) {
    raster_.colorMask = {};  // a shader for depth alone
    return;
  }
  const std::vector<Surface*> surfaces = site_.workspace.surfacesOf(site_.pass);
  for (int location = 0; location < std::ssize(surfaces); ++location) {
    const SurfaceSpec& spec = surfaces[location]->spec;
    const DeclaredName* output = fragment.facts.outputAt(location);
    if (output == nullptr) {
      unwritten_.push_back(location);
      continue;
    }
    const glsl::Type& type = output->type->base();
    const gl::Type suitable{gl::Type::Kind::Numbers, scalarOf(spec.format), type.rows};
    if (scalarOf(type) != suitable.scalar) {
      throw badInput(site_.draw.where, "the fragment shader's output {} is {}, but {} is {}, which needs {}", location,
                     type.name, spec.name, spec.format.name(), suitable.name());
    }
    if (type.rows >= spec.format.channelCount()) continue;
    if (surfaces.size() > 1) site_.workspace.context.requireMaskOfEachTarget(site_.draw.where);
    ColorMask& mask = surfaces.size() > 1 ? narrowMasks_[location] = raster_.colorMask : raster_.colorMask;
    std::fill(mask.begin() + type.rows, mask.begin() + spec.format.channelCount(), false);
  }
  if (unwritten_.size() == surfaces.size()) {
    throw badInput(site_.draw.where, "the fragment shader has no output at location 0, which {} needs",
                   surfaces.front()->spec.name);
  }
}

void PreparedDraw::run(const Moment& moment) {
  if (moment.frame < site_.draw.firstFrame || moment.frame > site_.draw.lastFrame) return;
  Context& context = site_.workspace.context;
  StateCache& state = context.state;
  state.use(*linked_->program);
  uniforms_->apply(site_, moment);
  samplers_->apply(state);
  for (const auto& [binding, buffer] : storage_) GL(glBindBufferBase, GL_SHADER_STORAGE_BUFFER, binding, buffer);
  if (linked_->channel) objects_->openChannel(*linked_, site_, moment);

  if (const auto& groups = site_.pass.dispatch) {
    GL(glDispatchCompute, (*groups)[0], (*groups)[1], (*groups)[2]);
  } else {
    const bool isTiled = site_.workspace.isTiled(site_.pass);
    isTiled ? applyRasterOnTile(moment.tile) : state.apply(raster_);
    if (const GLint offset = linked_->program->tileOffset; offset >= 0) {
      const Rect tile = isTiled ? moment.tile : Rect{};
      GL(glUniform3f, offset, tile.x, tile.y, site_.workspace.sizeOf(site_.pass).height);
    }
    state.bindVertexArray(vertexArray_);
    constants_->apply(site_, moment);
    if (const GLint layer = linked_->program->layer; layer >= 0)
      GL(glUniform1i, layer, site_.pass.faces.empty() ? -1 : moment.face);
    if (!unwritten_.empty()) selectAttachments(site_.pass, unwritten_);
    for (const auto& [location, mask] : narrowMasks_) context.maskTarget(location, mask);
    drawPrimitives();
    if (site_.draw.program->inspection.traces()) {
      linked_->channel.value().completeTrace([&](const std::array<int, 3>& round) {
        GL(glMemoryBarrier, GL_SHADER_STORAGE_BARRIER_BIT);
        GL(glUniform3iv, linked_->program->channelRound, 1, round.data());
        drawPrimitives();
      });
    }
    for (const auto& [location, mask] : narrowMasks_) context.maskTarget(location, raster_.colorMask);
    if (!unwritten_.empty()) selectAttachments(site_.pass);
  }
  if (!storage_.empty()) GL(glMemoryBarrier, GL_ALL_BARRIER_BITS);
}

void PreparedDraw::applyRasterOnTile(const Rect& tile) const {
  Context& context = site_.workspace.context;
  const TilePlacement placement = placeOnTile(site_.viewport(), tile, context.driver.surfaceSize);
  RasterState raster = raster_;
  raster.viewport = placement.viewport;
  if (raster.scissor) raster.scissor = relativeTo(tile, *raster.scissor);
  if (placement.viewport.width == 0) raster.scissor = Rect{};  // a point would still be drawn
  context.state.apply(raster);
  GL(glUniform4fv, linked_->program->tileTransform, 1, placement.transform.data());
}

void PreparedDraw::drawPrimitives() const {
  const Geometry& geometry = *site_.draw.geometry;
  const GLenum mode = toGl(geometry.primitive);
  if (mode == GL_PATCHES) site_.workspace.context.setPatchSize(geometry.patchSize);
  if (const auto& indices = geometry.indices) {
    GL(glDrawElementsInstanced, mode, geometry.count, toGl(indices->type),
       gl::bufferOffset(bytesOf(indices->type) * geometry.first), geometry.instances);
  } else {
    GL(glDrawArraysInstanced, mode, geometry.first, geometry.count, geometry.instances);
  }
}

}  // namespace glshot
