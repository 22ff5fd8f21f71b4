#include "load/read/vertex_data.h"

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "load/read/animation.h"
#include "load/read/stored.h"

namespace glshot {
namespace {

constexpr int kMostComponents = 16;  // a mat4

struct LayoutEntry {
  std::vector<const Json*> names;
  Attribute attribute;
};

using Layout = std::vector<LayoutEntry>;

size_t valueBytes(const Attribute& attribute) { return attribute.size * bytesOf(attribute.type); }

// The keys that a layout entry and an attribute object share. `size` stays 0 if it is not given.
void readComponents(Fields& fields, Attribute& attribute) {
  attribute.size = 0;
  fields.read("size", attribute.size, readInt, 1, kMostComponents);
  fields.read("type", attribute.type, readWord, words::kScalarTypes);
  fields.read("normalized", attribute.normalized, readBool);
  fields.read("offset", attribute.offset, readInt, 0, INT_MAX);
}

int rowSize(const NumberShape& shape, const Json& data) {
  if (shape.rowLength >= 1 && shape.rowLength <= kMostComponents) return static_cast<int>(shape.rowLength);
  throw badInput(data.where(), "a row of \"{}\" holds 1 to {} numbers, not {}", data.key, kMostComponents,
                 shape.rowLength);
}

LayoutEntry readLayoutEntry(const Json& object, const Json& vertices, size_t nextOffset, bool isOnly,
                            ErrorList& mistakes) {
  LayoutEntry entry{.attribute = {.offset = nextOffset, .where = object.where()}};
  Fields fields(object, keys::kLayoutEntry, mistakes);
  readComponents(fields, entry.attribute);
  if (vertices.isList()) fields.forbid({"offset"}, "is for vertices in a file; inline ones follow the layout's order");
  entry.names = oneOrSeveral(fields.require("name"));
  fields.finish();
  if (entry.attribute.size == 0) {
    if (!isOnly || !hasRows(vertices)) throw badInput(object.where(), "this layout entry needs a \"size\"");
    entry.attribute.size = rowSize(shapeOf(vertices), vertices);
  }
  return entry;
}

// Inline data is aligned as drivers like it. In a file, each entry follows the one before.
size_t endOf(const Attribute& attribute, const Json& vertices) {
  const size_t end = attribute.offset + valueBytes(attribute);
  return vertices.isList() ? (end + 3) / 4 * 4 : end;
}

Layout readLayout(const Json& list, const Json& vertices, ErrorList& mistakes) {
  const std::vector<Json>& items = readItems(list, 1, SIZE_MAX, R"(a list such as [{"name": "position", "size": 2}])");
  Layout layout;
  for (const Json& object : items) {
    const size_t offset = layout.empty() ? 0 : endOf(layout.back().attribute, vertices);
    attempt(mistakes,
            [&] { layout.push_back(readLayoutEntry(object, vertices, offset, items.size() == 1, mistakes)); });
  }
  if (layout.size() != items.size()) throw Abandoned();
  return layout;
}

struct Interleaved {
  SharedBytes data;
  size_t stride = 0;
  size_t rows = 0;
};

Interleaved storeVertices(const Json& vertices, const Layout& layout) {
  size_t perVertex = 0;
  for (const LayoutEntry& entry : layout) perVertex += entry.attribute.size;
  const NumberShape shape = shapeOf(vertices, perVertex);
  if (shape.firstOddRow) {
    throw badInput(shape.firstOddRow->where, "this row has {}, but the layout takes {} for each vertex",
                   counted(shape.firstOddRow->length, "number"), perVertex);
  }
  if (shape.count == 0 || shape.count % perVertex != 0) {
    throw badInput(vertices.where(), "\"vertices\" has {}, which does not fill the layout of {} for each vertex",
                   counted(shape.count, "number"), perVertex);
  }
  const size_t stride = endOf(layout.back().attribute, vertices);
  std::string bytes(shape.count / perVertex * stride, '\0');
  NumberScanner numbers(vertices);
  for (size_t vertex = 0; vertex < bytes.size(); vertex += stride) {
    for (const LayoutEntry& entry : layout) {
      const Attribute& attribute = entry.attribute;
      const size_t width = bytesOf(attribute.type);
      for (int i = 0; i < attribute.size; ++i)
        storeNext(numbers, attribute.type, &bytes[vertex + attribute.offset + i * width]);
    }
  }
  return {std::make_shared<std::string>(std::move(bytes)), stride, shape.count / perVertex};
}

Interleaved loadVertices(SceneBuilder& builder, const Json& object, const Layout& layout) {
  Interleaved vertices;
  Fields fields(object, keys::kVertexFile, builder.mistakes);
  fields.read("stride", vertices.stride, readInt, 0, limits::kVertexStride);
  const Json& file = fields.require("file");
  vertices.data = builder.binaryFile(file);
  fields.finish();

  size_t start = SIZE_MAX;
  size_t end = 0;
  for (const LayoutEntry& entry : layout) {
    start = std::min(start, entry.attribute.offset);
    end = std::max(end, endOf(entry.attribute, object));
  }
  if (vertices.stride == 0) vertices.stride = end;
  if (end - start > vertices.stride) {
    throw badInput(object.where(), "the layout takes {} bytes for each vertex, more than the stride of {}", end - start,
                   vertices.stride);
  }
  // The last vertex may lack its padding.
  const size_t bytes = vertices.data->size();
  if (bytes < end || (bytes - end) % vertices.stride > vertices.stride - (end - start)) {
    throw badInput(file.where(), "\"{}\" has {}, which does not fill vertices of {} bytes", file.text,
                   counted(bytes, "byte"), vertices.stride);
  }
  vertices.rows = (bytes - end) / vertices.stride + 1;
  return vertices;
}

// Fills in the size and stride that were left out. With an offset or a stride, the attribute picks from the data.
void storeAttributeData(const Json& data, Attribute& attribute) {
  const bool picks = attribute.offset != 0 || attribute.stride != 0;
  const NumberShape shape = shapeOf(data, picks ? 0 : attribute.size);
  if (shape.count == 0) throw badInput(data.where(), "\"{}\" holds no numbers", data.key);
  if (shape.firstOddRow) {
    throw badInput(shape.firstOddRow->where, "this row has {}, but {} {}", counted(shape.firstOddRow->length, "number"),
                   picks || attribute.size == 0 ? "the first has" : "\"size\" is", shape.rowLength);
  }
  if (attribute.size == 0) attribute.size = shape.rows > 0 ? rowSize(shape, data) : 1;
  if (!picks && shape.count % attribute.size != 0) {
    throw badInput(data.where(), "\"data\" has {}, which does not fill rows of {}", counted(shape.count, "number"),
                   attribute.size);
  }
  if (attribute.stride == 0) {
    attribute.stride = std::max<size_t>(shape.rowLength, attribute.size) * bytesOf(attribute.type);
  }
  attribute.data = std::make_shared<std::string>(storeNumbers(data, shape.count, attribute.type));
}

Stream readAttributeObject(SceneBuilder& builder, const Json& object) {
  Attribute attribute{.where = object.keyWhere()};
  Fields fields(object, keys::kAttribute, builder.mistakes);
  readComponents(fields, attribute);
  fields.read("stride", attribute.stride, readInt, 0, limits::kVertexStride);
  fields.read("divisor", attribute.divisor, readInt, 0, INT_MAX);
  const Json& content = fields.oneOf({"data", "buffer"});
  size_t bytes = 0;
  if (content.key == "buffer") {
    const size_t buffer = builder.buffer(content);
    fields.finish();
    if (attribute.size == 0) throw badInput(object.where(), "an attribute from a buffer needs a \"size\"");
    if (object.find("type") == nullptr) attribute.type = builder.bufferTypes[buffer];
    if (attribute.stride == 0) attribute.stride = valueBytes(attribute);
    attribute.buffer = buffer;
    bytes = builder.scene.buffers[buffer].bytes;
  } else {
    fields.finish();
    storeAttributeData(content, attribute);
    bytes = attribute.data->size();
  }
  if (const size_t end = attribute.offset + valueBytes(attribute); end > bytes) {
    throw badInput(object.keyWhere(), "the attribute \"{}\" reads past its {}: its first value ends at byte {} of {}",
                   object.key, content.key, end, bytes);
  }
  return streamOver(std::move(attribute), bytes);
}

Stream readConstant(const Json& value, ErrorList& mistakes) {
  if (value.isList() && shapeOf(value).count > kMostComponents) {
    throw badInput(value.where(), "a flat list is one constant; for a value a vertex, write rows: [[x, y], ...]");
  }
  if (value.isBool()) throw wrongValue(value, "numbers");
  return {{.constant = readValue(value, mistakes), .where = value.keyWhere()}};
}

}  // namespace

size_t IndexList::at(size_t position) const {
  return static_cast<size_t>(loadNumber(indices.data->data() + position * bytesOf(indices.type), indices.type));
}

Stream streamOver(Attribute attribute, size_t bytes) {
  const size_t rows = (bytes - attribute.offset - valueBytes(attribute)) / attribute.stride + 1;
  return {std::move(attribute), rows};
}

IndexList indexListOf(Indices indices, const Json* written) {
  IndexList list{.count = indices.data->size() / bytesOf(indices.type), .written = written};
  list.indices = std::move(indices);
  for (size_t i = 0; i < list.count; ++i) list.highest = std::max(list.highest, list.at(i));
  return list;
}

Streams readInterleaved(SceneBuilder& builder, const Json& vertices, const Json& layout) {
  if (!vertices.isList() && !vertices.isObject()) throw wrongValue(vertices, R"(a list, or {"file": "a.bin"})");
  const Layout entries = readLayout(layout, vertices, builder.mistakes);
  const Interleaved stored =
      vertices.isList() ? storeVertices(vertices, entries) : loadVertices(builder, vertices, entries);
  Streams streams;
  for (const LayoutEntry& entry : entries) {
    Stream stream{entry.attribute, stored.rows};
    stream.attribute.data = stored.data;
    stream.attribute.stride = stored.stride;
    for (const Json* name : entry.names) {
      if (streams.emplace(readString(*name), stream).second) continue;
      throw badInput(name->where(), "the layout names \"{}\" twice", name->text);
    }
  }
  return streams;
}

Stream readAttribute(SceneBuilder& builder, const Json& value) {
  if (value.isObject() && !hasKeyframes(value)) return readAttributeObject(builder, value);
  if (!hasRows(value)) return readConstant(value, builder.mistakes);
  Attribute attribute{.size = 0, .where = value.keyWhere()};
  storeAttributeData(value, attribute);
  const size_t bytes = attribute.data->size();
  return streamOver(std::move(attribute), bytes);
}

IndexList readIndices(SceneBuilder& builder, const Json& value) {
  if (!value.isObject()) {
    return indexListOf({std::make_shared<std::string>(storeNumbers(value, shapeOf(value).count, ScalarType::UInt))},
                       &value);
  }
  Indices indices;
  Fields fields(value, keys::kIndexFile, builder.mistakes);
  fields.step([&] { indices.type = readWord(value.require("type"), words::kIndexTypes); });
  const Json& file = fields.require("file");
  indices.data = builder.binaryFile(file);
  fields.finish();
  if (indices.data->size() % bytesOf(indices.type) != 0) {
    throw badInput(file.where(), "\"{}\" has {}, which does not fill indices of {} bytes", file.text,
                   counted(indices.data->size(), "byte"), bytesOf(indices.type));
  }
  return indexListOf(std::move(indices), &value);
}

}  // namespace glshot
