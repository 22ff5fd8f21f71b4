#pragma once

#include <map>
#include <string>

#include "load/read/scene_builder.h"

// Reads `vertices`, `layout`, `attributes` and `indices`, each by itself.
namespace glshot {

// An attribute, and how much data it has.
struct Stream {
  Attribute attribute;
  size_t rows = 0;  // 0 for a constant

  [[nodiscard]] bool isPerVertex() const { return !attribute.constant && attribute.divisor == 0; }
};

using Streams = std::map<std::string, Stream>;

struct IndexList {
  Indices indices;
  size_t count = 0;
  size_t highest = 0;
  const Json* written = nullptr;  // null for a mesh's own

  [[nodiscard]] size_t at(size_t position) const;
};

Streams readInterleaved(SceneBuilder& builder, const Json& vertices, const Json& layout);

Stream readAttribute(SceneBuilder& builder, const Json& value);

IndexList readIndices(SceneBuilder& builder, const Json& value);

// `bytes` is the size of the data or buffer that the attribute reads.
Stream streamOver(Attribute attribute, size_t bytes);

IndexList indexListOf(Indices indices, const Json* written);

}  // namespace glshot
