#include "load/models/gltf/accessors.h"

#include <draco/compression/decode.h>

#include <algorithm>
#include <cmath>

#include "base/limits.h"
#include "base/text.h"

namespace glshot {
namespace {

// glTF uses GL's numbers.
ScalarType componentTypeOf(const Json& object) {
  const Json& value = object.require("componentType");
  switch (readInt(value)) {
    case 5120: return ScalarType::Byte;
    case 5121: return ScalarType::UByte;
    case 5122: return ScalarType::Short;
    case 5123: return ScalarType::UShort;
    case 5124: return ScalarType::Int;
    case 5125: return ScalarType::UInt;
    case 5126: return ScalarType::Float;
    default: throw damagedMesh(value.where(), "glTF has no such type of number");
  }
}

// Without its data. Matrices of two or three rows have padding, but nothing that is drawn uses them.
Accessor shapeOfAccessor(const Json& description) {
  static const std::map<std::string_view, int> kComponents{
      {"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
  const Json& type = description.require("type");
  const auto components = kComponents.find(readString(type));
  if (components == kComponents.end()) throw damagedMesh(type.where(), "nothing that is drawn has this type");
  const Json* normalized = description.find("normalized");
  return {.count = static_cast<size_t>(readInt(description.require("count"))),
          .components = components->second,
          .type = componentTypeOf(description),
          .normalized = normalized != nullptr && readBool(*normalized),
          .where = description.where()};
}

size_t rowBytesOf(const Accessor& accessor) { return accessor.components * bytesOf(accessor.type); }

std::optional<ScalarType> scalarTypeOf(draco::DataType type) {
  switch (type) {
    case draco::DT_INT8: return ScalarType::Byte;
    case draco::DT_UINT8: return ScalarType::UByte;
    case draco::DT_INT16: return ScalarType::Short;
    case draco::DT_UINT16: return ScalarType::UShort;
    case draco::DT_INT32: return ScalarType::Int;
    case draco::DT_UINT32: return ScalarType::UInt;
    case draco::DT_FLOAT32: return ScalarType::Float;
    default: return std::nullopt;
  }
}

}  // namespace

double Accessor::number(size_t row, int component) const {
  const double value = loadNumber(data + row * stride + component * bytesOf(type), type, normalized);
  return normalized && type != ScalarType::Float ? std::max(value, -1.0) : value;
}

void Accessor::requireComponents(int fewest, int most) const {
  if (components >= fewest && components <= most) return;
  throw damagedMesh(where, fmt::format("this accessor has {} a row, and is used for {}", counted(components, "number"),
                                       components < fewest ? fewest : most));
}

Accessor AccessorReader::overView(const Json& reader, Accessor shape, bool isStrided) {
  const Json& index = reader.require("bufferView");
  const std::string_view bytes = document_.view(index);
  const size_t offset = wholeIn(reader, "byteOffset");
  const size_t stride = isStrided ? wholeIn(document_.item("bufferViews", index), "byteStride") : 0;
  shape.stride = stride != 0 ? stride : rowBytesOf(shape);
  if (shape.stride < rowBytesOf(shape)) throw damagedMesh(shape.where, "this accessor's rows overlap in their view");
  // The last row needs no padding.
  if (offset + (shape.count == 0 ? 0 : (shape.count - 1) * shape.stride + rowBytesOf(shape)) > bytes.size())
    throw damagedMesh(shape.where, "this accessor reads past its buffer");
  shape.data = bytes.data() + offset;
  return shape;
}

char* AccessorReader::allocate(Accessor& accessor) {
  if (accessor.count > limits::kMeshVertices)
    throw badInput(accessor.where, "this has {} rows, past the limit of {}", accessor.count, limits::kMeshVertices);
  accessor.stride = rowBytesOf(accessor);
  document_.file.countUnpacked(accessor.count * accessor.stride);
  char* rows = storage_.emplace_back(accessor.count * accessor.stride, '\0').data();
  accessor.data = rows;
  return rows;
}

void AccessorReader::replaceSparse(const Json& sparse, const Accessor& accessor, char* rows) {
  Accessor shape = accessor;
  shape.count = readInt(sparse.require("count"));
  const Accessor values = overView(sparse.require("values"), shape, false);
  const Json& list = sparse.require("indices");
  const Accessor indices =
      overView(list, {.count = shape.count, .type = componentTypeOf(list), .where = list.where()}, false);
  for (size_t at = 0; at < indices.count; ++at) {
    const double row = indices.number(at, 0);
    if (!(row >= 0 && row < static_cast<double>(accessor.count)))
      throw damagedMesh(list.where(), fmt::format("sparse index {} is past its {} rows", row, accessor.count));
    std::memcpy(rows + static_cast<size_t>(row) * accessor.stride, values.data + at * values.stride, accessor.stride);
  }
}

Accessor AccessorReader::read(const Json& description) {
  Accessor accessor = shapeOfAccessor(description);
  const Json* sparse = description.find("sparse");
  const bool hasView = description.find("bufferView") != nullptr;
  Accessor stored = hasView ? overView(description, accessor, true) : Accessor{};
  if (hasView && sparse == nullptr) return stored;
  char* rows = allocate(accessor);
  for (size_t row = 0; row < stored.count; ++row)
    std::memcpy(rows + row * accessor.stride, stored.data + row * stored.stride, accessor.stride);
  if (sparse != nullptr) replaceSparse(*sparse, accessor, rows);
  return accessor;
}

const Accessor& AccessorReader::at(const Json& index) {
  const size_t number = document_.indexIn("accessors", index);
  if (!accessors_.contains(number)) accessors_[number] = read(document_.list("accessors")[number]);
  return accessors_[number];
}

std::vector<float> AccessorReader::numbers(const Json& index, int components) {
  const Accessor& accessor = at(index);
  accessor.requireComponents(components, components);
  document_.file.countUnpacked(accessor.count * components * sizeof(float));
  std::vector<float> numbers(accessor.count * components);
  for (size_t at = 0; at < numbers.size(); ++at) {
    numbers[at] = static_cast<float>(accessor.number(at / components, static_cast<int>(at % components)));
    if (!std::isfinite(numbers[at])) throw damagedMesh(accessor.where, "a number of this accessor is not finite");
  }
  return numbers;
}

void AccessorReader::decodeDraco(const Json& primitive, const Json& draco,
                                 std::map<std::string, Accessor, std::less<>>& accessors) {
  const std::string_view packed = document_.view(draco.require("bufferView"));
  draco::DecoderBuffer buffer;
  buffer.Init(packed.data(), packed.size());
  auto decoded = draco::Decoder().DecodePointCloudFromBuffer(&buffer);
  if (!decoded.ok())
    throw damagedMesh(draco.where(), "this Draco data cannot be decoded: " + decoded.status().error_msg_string());
  const draco::PointCloud& points = *decoded.value();

  for (const Json& id : draco.require("attributes").members()) {
    const Json* index = primitive.require("attributes").find(id.key);
    if (index == nullptr) continue;
    const draco::PointAttribute* attribute = points.GetAttributeByUniqueId(readInt(id));
    const std::optional<ScalarType> type = attribute != nullptr ? scalarTypeOf(attribute->data_type()) : std::nullopt;
    if (!type) throw damagedMesh(id.where(), fmt::format("the Draco data holds no {}", id.key));
    Accessor& accessor = accessors[id.key] = shapeOfAccessor(document_.item("accessors", *index));
    std::tie(accessor.count, accessor.components, accessor.type) =
        std::tuple(points.num_points(), attribute->num_components(), *type);
    char* rows = allocate(accessor);
    for (draco::PointIndex point(0); point < points.num_points(); ++point) {
      if (attribute->mapped_index(point).value() >= attribute->size())
        throw damagedMesh(id.where(), fmt::format("the Draco data holds too little of {}", id.key));
      std::memcpy(rows + point.value() * accessor.stride, attribute->GetAddressOfMappedIndex(point), accessor.stride);
    }
  }
  const auto* mesh = dynamic_cast<const draco::Mesh*>(&points);
  if (mesh == nullptr) return;
  Accessor& indices =
      accessors["indices"] = {.count = size_t{3} * mesh->num_faces(), .type = ScalarType::UInt, .where = draco.where()};
  char* rows = allocate(indices);
  for (size_t corner = 0; corner < indices.count; ++corner) {
    const uint32_t index = mesh->face(draco::FaceIndex(corner / 3))[corner % 3].value();
    std::memcpy(rows + corner * sizeof(index), &index, sizeof(index));
  }
}

std::map<std::string, Accessor, std::less<>> AccessorReader::ofPrimitive(const Json& primitive) {
  std::map<std::string, Accessor, std::less<>> accessors;
  if (const Json* draco = extensionOf(&primitive, kDracoExtension)) decodeDraco(primitive, *draco, accessors);
  for (const Json& index : primitive.require("attributes").members()) {
    // Those of applications' own may have any type.
    if (!accessors.contains(index.key) && !index.key.starts_with('_')) accessors[index.key] = at(index);
  }
  const Json* indices = primitive.find("indices");
  if (indices != nullptr && !accessors.contains("indices")) accessors["indices"] = at(*indices);
  return accessors;
}

}  // namespace glshot
