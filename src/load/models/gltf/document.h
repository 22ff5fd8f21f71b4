#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "load/json/json.h"
#include "load/models/model_file.h"

namespace glshot {

// The JSON of a .gltf or .glb file, and the bytes that it points to. Buffers are read when they are first needed.
class GltfDocument {
 public:
  explicit GltfDocument(ModelFile& file);

  // One of the file's top lists, such as "nodes". Empty if it is left out.
  [[nodiscard]] const std::vector<Json>& list(std::string_view name) const;
  // An index in that list, and the item that it stands for.
  [[nodiscard]] size_t indexIn(std::string_view name, const Json& index) const;
  [[nodiscard]] const Json& item(std::string_view name, const Json& index) const;

  // The bytes of a buffer view, decompressed.
  std::string_view view(const Json& index);
  MapImage image(const Json& index);

  ModelFile& file;
  Json root;

 private:
  std::string_view buffer(const Json& index);
  std::string_view slice(const Json& range);
  std::string decompressed(const Json& meshopt);
  Path locate(const Json& uri);

  std::optional<std::string_view> binaryChunk_;
  std::map<size_t, std::string> buffers_;
  std::map<size_t, std::string> decompressedViews_;
  std::map<size_t, MapImage> images_;
};

// Bad input unless it is an index in `list`, whose items are called `name`.
size_t readIndex(const Json& index, const std::vector<Json>& list, std::string_view name);

// Each gives null, or nothing, where `object` is null or lacks the key.
const Json* objectIn(const Json* object, std::string_view key);
const Json* extensionOf(const Json* object, std::string_view name);
const std::vector<Json>& itemsIn(const Json* object, std::string_view key);
std::optional<double> numberIn(const Json* object, std::string_view key);
std::optional<std::vector<double>> numbersIn(const Json* object, std::string_view key, size_t count);

// 0 where the key is left out.
size_t wholeIn(const Json& object, std::string_view key);
// "" where the key is left out.
std::string stringIn(const Json& object, std::string_view key);

}  // namespace glshot
