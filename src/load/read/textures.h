#pragma once

#include <memory>

#include "load/read/scene_builder.h"

namespace glshot {

// Reads the values of `textures`. Bindings of the same files share one source.
class TextureReader {
 public:
  explicit TextureReader(SceneBuilder& builder) : builder_(builder) {}

  const SharedBinding& binding(const Json& value);
  // Of a value that `binding` has accepted.
  ChannelType channelType(const Json& value);
  // The size of its image, its data or its target.
  Size sizeOf(const Json& value);

 private:
  TextureBinding readBinding(const Json& object);
  std::shared_ptr<const TextureSource> readSource(const Json& object, const Json& content, Fields& fields);
  void bindTarget(const Json& name, Fields& fields, TextureBinding& binding) const;
  SharedFile readImageFile(const Json& path);
  std::shared_ptr<const TextureSource> shared(TextureSource source);

  SceneBuilder& builder_;
  Memo<const Json*, SharedBinding> bindings_;
  Memo<std::string, std::shared_ptr<const TextureSource>> sources_;
};

// A texture that is one RGBA8 value all over.
SharedBinding plainTexture(Size size, std::array<uint8_t, 4> texel, const Location& where);

}  // namespace glshot
