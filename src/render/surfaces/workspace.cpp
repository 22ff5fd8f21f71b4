#include "render/surfaces/workspace.h"

#include <algorithm>

#include "base/text.h"
#include "gpu/gl/buffers.h"
#include "render/resources/gl_enums.h"
#include "render/surfaces/output_alpha.h"
#include "render/surfaces/tiles.h"

namespace glshot {
namespace {

size_t findShown(const Scene& scene, const std::string& fromTarget) {
  const size_t index = std::ranges::find(scene.targets, fromTarget, &Target::name) - scene.targets.begin();
  if (index < scene.targets.size() || fromTarget.empty() || fromTarget == "depth") return index;
  std::vector<std::string> known{"depth"};
  for (const Target& target : scene.targets) known.push_back(target.name);
  throw badInput(scene.where, "--from-target: the scene has no target \"{}\"{}", fromTarget,
                 suggestion(fromTarget, known));
}

// An output that needs more than 8 bits has 16 normalised ones, which clamp after each draw as 8 do. Where the driver
// lacks those, floats stand in for them. With no floats either, 8 bits serve for all but a 16-bit file.
void widenOutput(SurfaceSpec& output, SampleType type, const gl::Capabilities& driver) {
  const auto standsIn = [&](Storage storage) {
    if (!hasRenderableFloats(storage, driver)) return false;
    AttachmentSpec color = output.color;
    color.format = internalFormatOf({Channels::Rgba, storage});
    if (color.samples > 1 && color.samples > mostSamples(color)) return false;
    output.format.storage = storage;
    output.color = color;
    return true;
  };
  if (!driver.has("GL_EXT_texture_norm16")) {
    if (type == SampleType::U16 && driver.has("GL_EXT_float_blend") && standsIn(Storage::Float)) return;
    if (standsIn(Storage::Half) || type == SampleType::U8) return;
  }
  output.color.format = GL_RGBA16_EXT;
}

SurfaceSpec outputSpec(const Scene& scene, Size size, SampleType type, bool premultiplied,
                       const gl::Capabilities& driver) {
  const PixelFormat format{Channels::Rgba, type == SampleType::F32 ? Storage::Float : Storage::Unorm8};
  SurfaceSpec output{.format = format,
                     .color = {size, internalFormatOf(format), scene.samples},
                     .name = "the output",
                     .where = scene.where};
  output.color.feedback = premultiplied && drawsOnStraightOutput(scene);
  output.color.samplesAsTexture = output.color.feedback && scene.samples > 1 && driver.version >= 310;
  if (type == SampleType::U16 || (type == SampleType::U8 && premultiplied)) widenOutput(output, type, driver);
  return output;
}

AttachmentSpec& depthOf(SurfaceSpec& spec) {
  if (!spec.depth) spec.depth = {spec.color.size, GL_DEPTH24_STENCIL8, spec.color.samples, spec.color.cube, false};
  return *spec.depth;
}

void addNeedsOf(const Pass& pass, const Draw& draw, std::vector<SurfaceSpec>& specs) {
  if (!pass.dispatch && (draw.state.depth || draw.state.stencil))
    depthOf(pass.targets.empty() ? specs.back() : specs[pass.targets[0]]);
  for (const auto& [name, binding] : draw.textures) {
    if (!binding->target) continue;
    SurfaceSpec& sampled = specs[*binding->target];
    AttachmentSpec& attachment = binding->depth ? depthOf(sampled) : sampled.color;
    attachment.read = true;
    attachment.mipmaps |= binding->sampling.usesMipmaps() && !binding->depth && !sampled.format.isInteger();
    attachment.feedback |= std::ranges::count(pass.targets, *binding->target) > 0;
  }
}

int pixelBytesOf(const SurfaceSpec& spec) {
  const int color = spec.color.format == GL_RGBA32F ? 16 : spec.color.format == GL_RGBA8 ? 4 : 8;
  return (color + (spec.depth ? 4 : 0)) * spec.color.samples;
}

}  // namespace

Workspace::Workspace(Context& context, SharedObjects& shared, const Scene& scene, Size size,
                     const std::string& fromTarget, SampleType type)
    : context(context),
      shared(shared),
      scene(scene),
      size(size),
      premultipliedOutput(needsPremultipliedOutput(scene)),
      shown(findShown(scene, fromTarget)),
      showsDepth(shown == scene.targets.size() && !fromTarget.empty()) {
  context.state.release();  // the last scene may have ended in an error
  makeSurfaces(fromTarget.empty() ? type : SampleType::U8);
  for (const Buffer& buffer : scene.buffers) buffers.push_back(gl::makeBuffer(buffer.bytes, nullptr, GL_DYNAMIC_COPY));
  gl::throwIfError("making the scene's buffers");
}

std::vector<SurfaceSpec> Workspace::planSurfaces(SampleType outputType) const {
  std::vector<SurfaceSpec> specs;
  for (const Target& target : scene.targets) {
    specs.push_back({.format = target.format,
                     .color = {target.sizeFor(size), internalFormatOf(target.format), target.samples, target.cube},
                     .name = fmt::format("target \"{}\"", target.name),
                     .where = target.where});
  }
  specs.push_back(outputSpec(scene, size, outputType, premultipliedOutput, context.driver));
  for (const Pass& pass : scene.passes) {
    for (const Draw& draw : pass.draws) addNeedsOf(pass, draw, specs);
  }
  SurfaceSpec& picture = specs[shown];
  if (showsDepth) depthOf(picture).read = true;
  picture.color.samplesAsTexture |= shown < scene.targets.size() && picture.color.samples > 1 && !picture.color.cube &&
                                    picture.format.channels == Channels::Rgba && !picture.format.isInteger() &&
                                    !scene.opaque;
  return specs;
}

void Workspace::makeSurfaces(SampleType outputType) {
  std::vector<SurfaceSpec> specs = planSurfaces(outputType);
  const int limit = context.driver.surfaceSize;
  for (size_t index = 0; index < scene.targets.size(); ++index) {
    const Size needed = specs[index].color.size;
    if (!scene.targets[index].size && std::max(needed.width, needed.height) > limit) {
      throw environmentFailure(
          specs[index].where,
          "{} follows the output's size and would be {}x{}, but {} allows at most {} a side. Only the output "
          "can be drawn in tiles, since any part of a target may be sampled; give the target a smaller \"size\" or "
          "\"scale\"",
          specs[index].name, needed.width, needed.height, context.driver.renderer, limit);
    }
  }
  SurfaceSpec& output = specs.back();
  floatsStandIn_ = output.format.isFloat() && outputType != SampleType::F32;
  tiles = planTiles(scene, size, pixelBytesOf(output), limit);
  output.color.size = tiles.front().size();
  if (output.depth) output.depth->size = output.color.size;
  surfaces.reserve(specs.size());
  for (SurfaceSpec& spec : specs) surfaces.emplace_back(std::move(spec), context.driver);
}

void Workspace::reset() {
  for (size_t index = 0; index < scene.targets.size(); ++index) surfaces[index].fill({});
  output().fill(premultipliedOutput ? premultiplied(scene.background) : scene.background);
  for (size_t index = 0; index < buffers.size(); ++index) {
    const Buffer& buffer = scene.buffers[index];
    gl::writeBuffer(buffers[index], buffer.bytes,
                    buffer.data ? buffer.data->data() : std::string(buffer.bytes, '\0').data());
  }
}

std::vector<Surface*> Workspace::surfacesOf(const Pass& pass) {
  if (drawsOnOutput(pass)) return {&output()};
  std::vector<Surface*> drawnOn;
  for (const size_t target : pass.targets) drawnOn.push_back(&surfaces[target]);
  return drawnOn;
}

Size Workspace::sizeOf(const Pass& pass) const {
  return pass.targets.empty() ? size : surfaces[pass.targets[0]].spec.color.size;
}

}  // namespace glshot
