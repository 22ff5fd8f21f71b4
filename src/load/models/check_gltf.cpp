#include <cstring>
#include <nlohmann/json.hpp>

#include "base/limits.h"
#include "load/models/check.h"

namespace glshot {
namespace {

using Gltf = nlohmann::json;

constexpr int kFloat = 5126;

// What these checks throw; checkGltf adds the file's name.
struct Damage {
  std::string cause;
};

const Gltf& listIn(const Gltf& object, const char* key) {
  static const Gltf kEmpty = Gltf::array();
  return object.contains(key) ? object[key] : kEmpty;
}

uint64_t wholeIn(const Gltf& object, const char* key) { return object.value(key, uint32_t{0}); }

std::string_view jsonOf(std::string_view bytes) {
  if (!bytes.starts_with("glTF")) return bytes;
  struct {
    uint32_t magic, version, fileBytes, jsonBytes, chunkType;
  } header{};
  if (bytes.size() < sizeof header) throw Damage{"it ends within its header"};
  std::memcpy(&header, bytes.data(), sizeof header);
  if (header.fileBytes > bytes.size()) {
    throw Damage{fmt::format("it ends after {} of {} bytes", bytes.size(), header.fileBytes)};
  }
  return bytes.substr(sizeof header, header.jsonBytes);
}

// assimp's JSON reader recurses.
void checkNesting(const Gltf& value, int depth) {
  if (!value.is_structured()) return;
  if (depth > limits::kJsonDepth) throw Damage{fmt::format("its JSON is nested more than {} deep", limits::kJsonDepth)};
  for (const Gltf& inner : value) checkNesting(inner, depth + 1);
}

void checkExtensions(const Gltf& gltf, const Location& file) {
  for (const Gltf& extension : listIn(gltf, "extensionsRequired")) {
    const auto name = extension.get<std::string>();
    // Materials and lights only refine shading that the built-in shader leaves out anyway.
    if (name.starts_with("KHR_materials_") || name == "KHR_lights_punctual" || name == "KHR_texture_transform")
      continue;
    const std::string_view kind = name.find("draco") != std::string::npos     ? " (Draco compression)"
                                  : name.find("meshopt") != std::string::npos ? " (meshopt compression)"
                                  : name.find("basisu") != std::string::npos  ? " (KTX2 textures)"
                                                                              : "";
    throw badInput(file, "the glTF extension {}{} is not supported; export the model without it", name, kind);
  }
}

uint64_t componentBytes(const Gltf& accessor) {
  const uint64_t type = wholeIn(accessor, "componentType");
  return type <= 5121 ? 1 : type <= 5123 ? 2 : 4;
}

uint64_t elementBytes(const Gltf& accessor) {
  const auto type = accessor.at("type").get<std::string>();
  const uint64_t side = type.ends_with('2') ? 2 : type.ends_with('3') ? 3 : type.ends_with('4') ? 4 : 1;
  return componentBytes(accessor) * (type.starts_with("MAT") ? side * side : side);
}

bool fitsItsView(const Gltf& gltf, const Gltf& reader, uint64_t count, uint64_t bytes) {
  if (!reader.contains("bufferView") || count == 0) return true;
  const Gltf& view = gltf.at("bufferViews").at(wholeIn(reader, "bufferView"));
  const Gltf& buffer = gltf.at("buffers").at(wholeIn(view, "buffer"));
  const uint64_t stride = std::max(bytes, wholeIn(view, "byteStride"));
  return wholeIn(reader, "byteOffset") + (count - 1) * stride + bytes <= wholeIn(view, "byteLength") &&
         wholeIn(view, "byteOffset") + wholeIn(view, "byteLength") <= wholeIn(buffer, "byteLength");
}

// A buffer without an address lies in the GLB itself.
void checkBuffers(const Gltf& gltf, size_t bytesBesideJson) {
  for (const Gltf& buffer : listIn(gltf, "buffers")) {
    if (!buffer.contains("uri") && wholeIn(buffer, "byteLength") > bytesBesideJson) {
      throw Damage{"a buffer is longer than the data in the file"};
    }
  }
}

void checkAccessors(const Gltf& gltf) {
  size_t index = 0;
  for (const Gltf& accessor : listIn(gltf, "accessors")) {
    bool fits = fitsItsView(gltf, accessor, wholeIn(accessor, "count"), elementBytes(accessor));
    if (accessor.contains("sparse")) {
      const Gltf& sparse = accessor["sparse"];
      const uint64_t count = wholeIn(sparse, "count");
      fits = fits && fitsItsView(gltf, sparse.at("indices"), count, componentBytes(sparse.at("indices"))) &&
             fitsItsView(gltf, sparse.at("values"), count, elementBytes(accessor));
    }
    if (!fits) throw Damage{fmt::format("accessor {} reads past its buffer", index)};
    ++index;
  }
}

// Returns how many vertices and indices assimp will make of it.
uint64_t checkPrimitive(const Gltf& gltf, const Gltf& primitive, const Location& file) {
  const auto accessorAt = [&](const Gltf& index) -> const Gltf& {
    return gltf.at("accessors").at(index.get<size_t>());
  };
  const Gltf& attributes = primitive.at("attributes");
  if (!attributes.contains("POSITION")) return 0;
  const uint64_t vertices = wholeIn(accessorAt(attributes["POSITION"]), "count");
  for (const auto& [name, index] : attributes.items()) {
    const Gltf& accessor = accessorAt(index);
    if (wholeIn(accessor, "count") != vertices) throw Damage{fmt::format("{} and POSITION differ in length", name)};
    // assimp would take the integers' bits for floats.
    if ((name == "POSITION" || name == "NORMAL" || name.starts_with("TEXCOORD_")) &&
        wholeIn(accessor, "componentType") != kFloat) {
      throw badInput(file, "{} is stored as integers, which is not supported; export without quantisation", name);
    }
  }
  return std::max(vertices, primitive.contains("indices") ? wholeIn(accessorAt(primitive["indices"]), "count") : 0);
}

void checkPrimitives(const Gltf& gltf, const Location& file) {
  uint64_t vertices = 0;
  for (const Gltf& mesh : listIn(gltf, "meshes")) {
    for (const Gltf& primitive : mesh.at("primitives")) vertices += checkPrimitive(gltf, primitive, file);
  }
  requireMeshVertices(vertices, file);
}

void checkTextures(const Gltf& gltf, const Location& file) {
  const Gltf::json_pointer texture("/pbrMetallicRoughness/baseColorTexture");
  const Gltf::json_pointer otherSet("/extensions/KHR_texture_transform/texCoord");
  for (const Gltf& material : listIn(gltf, "materials")) {
    if (!material.contains(texture / otherSet)) continue;
    if (material[texture / otherSet] != wholeIn(material[texture], "texCoord")) {
      throw badInput(file, "a texCoord inside KHR_texture_transform is not supported; give it to the texture itself");
    }
  }
}

// assimp copies a node for each parent and recurses, so anything but a shallow tree could exhaust memory or stack.
void checkNodeTree(const Gltf& gltf, const Location& file) {
  const Gltf& nodes = listIn(gltf, "nodes");
  const size_t none = nodes.size();
  std::vector<size_t> parents(nodes.size(), none);
  for (size_t node = 0; node < nodes.size(); ++node) {
    for (const Gltf& entry : listIn(nodes[node], "children")) {
      const auto child = entry.get<size_t>();
      if (child >= none) throw Damage{fmt::format("node {} does not exist", child)};
      if (std::exchange(parents[child], node) != none) throw Damage{fmt::format("node {} has two parents", child)};
    }
  }
  for (size_t ancestor : parents) {
    for (int depth = 1; ancestor != none; ancestor = parents[ancestor]) {
      if (++depth <= limits::kMeshNodeDepth) continue;
      throw badInput(file, "its nodes form a loop, or are nested past the limit of {}", limits::kMeshNodeDepth);
    }
  }
}

}  // namespace

void checkGltf(const TextFile& text) {
  const Location file = Location::ofFile(text.name);
  try {
    const Gltf gltf = Gltf::parse(jsonOf(text.text));
    checkNesting(gltf, 1);
    if (const Gltf& version = gltf.at("asset").at("version"); !version.dump().starts_with("\"2")) {
      throw badInput(file, "glTF version {} is not supported; export glTF 2.0", version.dump());
    }
    checkExtensions(gltf, file);
    checkBuffers(gltf, text.text.size() - jsonOf(text.text).size());
    checkAccessors(gltf);
    checkPrimitives(gltf, file);
    checkTextures(gltf, file);
    checkNodeTree(gltf, file);
  } catch (const Damage& damage) {
    throw damagedMesh(file, damage.cause);
  } catch (const Gltf::exception& error) {
    const std::string_view message = error.what();
    throw damagedMesh(file, message.substr(message.find(' ') + 1, 200));
  }
}

}  // namespace glshot
