#pragma once

#include <memory>
#include <set>

#include "load/read/scene_builder.h"

namespace glshot {

// Reads the values of `textures`. Bindings of the same files share one source.
class TextureReader {
 public:
  // `samplerSettings` is an object of samplers' names and the settings that win over their own. `hostSampling` holds
  // those of an image that gives none. Both may be null.
  TextureReader(SceneBuilder& builder, const Json* samplerSettings, const Json* hostSampling)
      : builder_(builder), samplerSettings_(samplerSettings), hostSampling_(hostSampling) {}

  const SharedBinding& binding(const Json& value);
  // Of a value that `binding` has accepted.
  ChannelType channelType(const Json& value);
  // The size of its image, its data or its target.
  Size sizeOf(const Json& value);
  // Lists the samplers that have such settings, and whose texture was never asked for.
  void reportIdleSettings() const;

 private:
  Json withSettings(const Json& value);
  TextureBinding readBinding(const Json& object);
  std::shared_ptr<const TextureSource> readSource(const Json& object, const Json& content, Fields& fields);
  void bindTarget(const Json& name, Fields& fields, TextureBinding& binding) const;
  void readFileSource(const Json& path, Fields& fields, TextureSource& source);
  Path pathOfFile(const Json& path) const;
  SharedFile readImageFile(const Json& path);
  std::shared_ptr<const TextureSource> shared(TextureSource source);

  SceneBuilder& builder_;
  const Json* samplerSettings_;
  const Json* hostSampling_;
  std::set<std::string> settled_;
  Memo<const Json*, SharedBinding> bindings_;
  Memo<std::string, std::shared_ptr<const TextureSource>> sources_;
};

// A texture that is one RGBA8 value all over.
SharedBinding plainTexture(Size size, std::array<uint8_t, 4> texel, const Location& where);

}  // namespace glshot
