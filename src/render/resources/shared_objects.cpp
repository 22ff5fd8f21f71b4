#include "render/resources/shared_objects.h"

#include <algorithm>

#include "base/limits.h"
#include "gpu/gl/buffers.h"
#include "scene/posing.h"

namespace glshot {
namespace {

std::pair<const TextureSource*, bool> useOf(const TextureBinding& binding) {
  return {binding.source.get(), binding.sampling.usesMipmaps()};
}

}  // namespace

SharedObjects::SharedObjects(const Scene& scene, TextureCache& cache, double seconds) {
  const auto load = [&](const TextureBinding& binding) {
    if (binding.source->playback) return &clips_.emplace_back(*binding.source, seconds).texture();
    const std::string key = cacheKeyOf(*binding.source) + (binding.sampling.usesMipmaps() ? " mipmaps" : "");
    if (!byKey_.contains(key)) {
      const auto* cached = cache.find(key);
      byKey_.emplace(key, cached ? *cached : std::make_shared<Texture>(loadTexels(*binding.source, binding.where)));
    }
    return byKey_.at(key).get();
  };
  for (const Pass& pass : scene.passes) {
    for (const Draw& draw : pass.draws) {
      for (const auto& entry : draw.textures) {
        const TextureBinding& binding = *entry.second;
        if (!binding.source || !bySource_.try_emplace(useOf(binding)).second) continue;
        try {
          bySource_[useOf(binding)] = load(binding);
        } catch (const Error& error) {
          damaged_.emplace_back(binding.source.get(), error);
        }
      }
    }
  }
}

void SharedObjects::reportDamage(ErrorList& errors) const {
  for (const auto& [source, error] : damaged_) errors.add(error);
}

Texture& SharedObjects::textureOf(const TextureBinding& binding) const {
  if (Texture* texture = bySource_.at(useOf(binding))) return *texture;
  throw Error(std::ranges::find(damaged_, binding.source.get(), [](const auto& entry) { return entry.first; })->second);
}

GLuint SharedObjects::bufferOf(const SharedBytes& bytes) {
  gl::Buffer& buffer = buffers_[bytes];
  if (!buffer) buffer = gl::makeBuffer(bytes->size(), bytes->data(), GL_STATIC_DRAW);
  return buffer.get();
}

void SharedObjects::pose(const MovingMesh& mesh, double seconds) {
  for (const auto& [atStart, now] : bytesAt(mesh, seconds)) {
    const auto buffer = buffers_.find(atStart);
    if (buffer != buffers_.end()) gl::writeBuffer(buffer->second, now->size(), now->data());
  }
}

void SharedObjects::showClips(double seconds, std::optional<double> nextSeconds) {
  for (MovingTexture& clip : clips_) clip.show(seconds, nextSeconds);
}

void SharedObjects::keepTexturesIn(TextureCache& cache) const {
  // Even a tiny texture has a cost, or a long batch would keep millions.
  for (const auto& [key, texture] : byKey_) cache.insert(key, texture, std::max(texture->bytes(), limits::kMebibyte));
}

}  // namespace glshot
