#pragma once

#include <deque>
#include <map>
#include <memory>

#include "base/lru_cache.h"
#include "render/resources/moving_texture.h"

namespace glshot {

using TextureCache = LruCache<std::shared_ptr<Texture>>;

// A scene's textures and vertex buffers, which all of its surfaces' contexts share: the first to need one uploads
// it. Made on any thread, and destroyed on a GL thread.
class SharedObjects {
 public:
  // Decodes the scene's textures, but for those in `cache`. One that is damaged is an error later, so that it
  // is reported with the mistakes that the driver finds. Clips start at the scene's time `seconds`.
  SharedObjects(const Scene& scene, TextureCache& cache, double seconds);

  void reportDamage(ErrorList& errors) const;
  [[nodiscard]] Texture& textureOf(const TextureBinding& binding) const;
  GLuint bufferOf(const SharedBytes& bytes);
  // Rewrites the buffers that hold the mesh's vertices.
  void pose(const MovingMesh& mesh, double seconds);
  // Brings the textures of clips to this time, and starts on the time that is drawn next.
  void showClips(double seconds, std::optional<double> nextSeconds);

  // On a GL thread, since it can drop other textures from the cache.
  void keepTexturesIn(TextureCache& cache) const;

 private:
  std::map<std::string, std::shared_ptr<Texture>> byKey_;
  std::deque<MovingTexture> clips_;
  // By source and whether it has mipmaps. One texture cannot serve both, since texelFetch sees any level that exists.
  std::map<std::pair<const TextureSource*, bool>, Texture*> bySource_;
  std::vector<std::pair<const TextureSource*, Error>> damaged_;
  std::map<SharedBytes, gl::Buffer> buffers_;
};

}  // namespace glshot
