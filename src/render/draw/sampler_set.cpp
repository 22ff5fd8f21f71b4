#include "render/draw/sampler_set.h"

#include <algorithm>

#include "render/draw/texel_centers.h"

namespace glshot {
namespace {

using Shape = TextureSource::Shape;

const TextureBinding& bindingFor(const gl::Variable& sampler, const Draw& draw) {
  auto found = draw.textures.find(sampler.name);
  if (found == draw.textures.end() && sampler.name.ends_with("[0]"))
    found = draw.textures.find(sampler.name.substr(0, sampler.name.size() - 3));
  if (found == draw.textures.end()) {
    throw errorAtDeclaration(
        draw, declarationOf(draw, &ShaderFacts::samplers, sampler.name),
        fmt::format(R"(sampler "{0}" is used but has no texture; give it in "textures" or with --texture {0}=FILE)",
                    sampler.name));
  }
  if (found->second->unavailable) throw Error(*found->second->unavailable);
  return *found->second;
}

void requireMatch(const gl::Variable& sampler, const TextureBinding& binding, Shape shape, PixelFormat format) {
  gl::Type suitable{
      .kind = gl::Type::Kind::Sampler, .scalar = scalarOf(format), .shadow = binding.sampling.compare.has_value()};
  if (shape == Shape::Layers) {
    suitable.textureTarget = sampler.type.textureTarget == GL_TEXTURE_3D ? GL_TEXTURE_3D : GL_TEXTURE_2D_ARRAY;
  } else {
    suitable.textureTarget = shape == Shape::Cube ? GL_TEXTURE_CUBE_MAP : GL_TEXTURE_2D;
  }
  if (suitable.name() == sampler.type.name()) return;
  const char* fix = suitable.textureTarget != sampler.type.textureTarget
                        ? "a cube map comes from \"cube\" or a cube target, and a 3D texture or an array from "
                          "\"layers\" or three sizes"
                    : suitable.shadow != sampler.type.shadow
                        ? "a shadow sampler goes with a target's \"depth\" and \"compare\""
                        : "the \"format\" must be of integers for an integer sampler alone, and of the same sign";
  throw badInput(binding.where, "\"{}\" is declared as {}, but its texture needs {}; {}", sampler.name,
                 sampler.type.name(), suitable.name(), fix);
}

Sampling completeSampling(const TextureBinding& binding, PixelFormat format, const gl::Capabilities& driver) {
  Sampling sampling = binding.sampling;
  // Integers cannot be filtered, nor can depths unless they are compared. Depth has no mipmaps.
  if (format.isInteger() || (binding.depth && !sampling.compare)) sampling.min = sampling.mag = Filter::Nearest;
  if (binding.depth && sampling.usesMipmaps()) sampling.min = sampling.mag;
  if (format.storage == Storage::Float && (sampling.min != Filter::Nearest || sampling.mag != Filter::Nearest)) {
    driver.requireExtension("GL_OES_texture_float_linear", "filtering 32-bit floats", binding.where);
  }
  if (format.isFloat() && sampling.usesMipmaps()) {
    requireRenderableFloats(format, "making mipmaps of " + format.name(), driver, binding.where);
  }
  return sampling;
}

// Some drivers keep the unused end of an array.
bool isUnusedElement(const gl::Variable& sampler, const Draw& draw) {
  if (!sampler.name.ends_with(']') || draw.textures.contains(sampler.name)) return false;
  const std::optional<DeclaredName> array = declarationOf(draw, &ShaderFacts::samplers, sampler.name);
  return array && std::stoi(sampler.name.substr(array->name.size() + 1)) >= array->usedLength;
}

SamplerSet::Unit unitFor(const gl::Variable& sampler, const DrawSite& site) {
  if (isUnusedElement(sampler, site.draw)) return {sampler.type.textureTarget};
  const TextureBinding& binding = bindingFor(sampler, site.draw);
  Context& context = site.workspace.context;
  SamplerSet::Unit unit{sampler.type.textureTarget};
  Sampling sampling;
  if (binding.source) {
    Texture& texture = site.workspace.shared.textureOf(binding);
    requireMatch(sampler, binding, texture.shape(), texture.format());
    sampling = completeSampling(binding, texture.format(), context.driver);
    if (filteringChangesNothing(site, sampler.name, binding, texture)) sampling.min = sampling.mag = Filter::Nearest;
    unit.texture = texture.objectFor(unit.target, sampling.usesMipmaps(), context.driver, binding.where);
  } else {
    Surface& surface = site.workspace.surfaces[binding.target.value()];
    const PixelFormat format = binding.depth ? PixelFormat{} : surface.spec.format;
    requireMatch(sampler, binding, surface.spec.color.cube ? Shape::Cube : Shape::Flat, format);
    sampling = completeSampling(binding, format, context.driver);
    unit.attachment = binding.depth ? &surface.depth.value() : &surface.color;
    unit.frozen = std::ranges::count(site.pass.targets, *binding.target) > 0;
  }
  unit.sampler = context.samplerFor(sampling);
  return unit;
}

}  // namespace

SamplerSet::SamplerSet(const Program& program, const DrawSite& site) {
  ErrorList errors;
  for (const gl::Variable& sampler : program.samplers)
    errors.attempt([&] { units_.push_back(unitFor(sampler, site)); });
  errors.throwIfAny();
}

void SamplerSet::apply(StateCache& state) const {
  for (size_t index = 0; const Unit& unit : units_) {
    state.bindTexture(index++, unit.target, unit.attachment ? unit.attachment->texture(unit.frozen) : unit.texture,
                      unit.sampler);
  }
}

}  // namespace glshot
