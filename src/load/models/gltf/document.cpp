#include "load/models/gltf/document.h"

#include <meshoptimizer.h>

#include <charconv>
#include <cmath>
#include <cstring>

#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"

namespace glshot {
namespace {

struct GlbChunks {
  std::string_view json;
  std::optional<std::string_view> binary;
};

uint32_t wordAt(std::string_view bytes, size_t offset) {
  uint32_t word = 0;
  std::memcpy(&word, &bytes[offset], sizeof word);
  return word;
}

GlbChunks chunksOf(std::string_view bytes, const Location& file) {
  constexpr size_t kHeaderBytes = 12;
  constexpr size_t kChunkHeaderBytes = 8;
  if (bytes.size() < kHeaderBytes + kChunkHeaderBytes) throw damagedMesh(file, "it ends within its header");
  if (const uint32_t version = wordAt(bytes, 4); version != 2)
    throw badInput(file, "glTF version {} is not supported; export glTF 2.0", version);
  const uint32_t length = wordAt(bytes, 8);
  if (length > bytes.size()) throw damagedMesh(file, fmt::format("it ends after {} of {} bytes", bytes.size(), length));
  GlbChunks chunks;
  for (size_t at = kHeaderBytes; at + kChunkHeaderBytes <= length;) {
    const size_t size = wordAt(bytes, at);
    const std::string_view kind = bytes.substr(at + 4, 3);
    at += kChunkHeaderBytes;
    if (size > bytes.size() - at) throw damagedMesh(file, "a chunk is longer than the file");
    if (kind == "JSO") chunks.json = bytes.substr(at, size);
    if (kind == "BIN") chunks.binary = bytes.substr(at, size);
    at += size;
  }
  // Some exporters pad with zeros in place of spaces.
  chunks.json = chunks.json.substr(0, chunks.json.find_last_not_of('\0') + 1);
  return chunks;
}

Json parseGltf(const std::shared_ptr<const TextFile>& text) {
  try {
    ErrorList duplicates;
    Json root = parseJson(std::make_shared<JsonOrigin>(JsonOrigin{text}), duplicates);
    if (root.find("asset") == nullptr) throw badInput(root.where(), "it has no \"asset\", as glTF must");
    return root;
  } catch (const Error& error) {
    Diagnostics diagnostics = error.diagnostics();
    diagnostics.front().message.insert(0, "the mesh is damaged: ");
    throw Error(std::move(diagnostics));
  }
}

std::string percentDecoded(std::string_view uri) {
  std::string text;
  for (size_t at = 0; at < uri.size(); ++at) {
    uint8_t byte = uri[at];
    if (byte == '%' && at + 2 < uri.size()) {
      uint8_t decoded = 0;
      if (std::from_chars(&uri[at + 1], &uri[at + 2] + 1, decoded, 16).ptr == &uri[at + 2] + 1) {
        byte = decoded;
        at += 2;
      }
    }
    text += static_cast<char>(byte);
  }
  return text;
}

// The content of a "data:" address, and nothing for any other.
std::optional<std::string> inlineData(const Json& uri) {
  static constexpr std::array<int8_t, 256> kDigits = [] {
    std::array<int8_t, 256> digits{};
    digits.fill(-1);
    constexpr std::string_view kAlphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (int8_t value = 0; const char digit : kAlphabet) digits[static_cast<uint8_t>(digit)] = value++;
    return digits;
  }();
  const std::string_view text = readString(uri);
  if (!text.starts_with("data:")) return std::nullopt;
  const size_t comma = text.find(',');
  if (!text.substr(0, comma).ends_with(";base64")) throw damagedMesh(uri.where(), "this data is not base64");
  std::string bytes;
  bytes.reserve(text.size() / 4 * 3);
  uint32_t bits = 0;
  int bitCount = 0;
  for (const uint8_t digit : text.substr(std::min(comma, text.size() - 1) + 1)) {
    if (digit == '=' || digit <= ' ') continue;
    if (kDigits[digit] < 0) throw damagedMesh(uri.where(), "this data is not base64");
    bits = bits << 6U | static_cast<uint8_t>(kDigits[digit]);
    if ((bitCount += 6) >= 8) bytes += static_cast<char>(bits >> (bitCount -= 8));
  }
  return bytes;
}

// meshoptimizer asserts what the extension demands, so that is checked first.
bool isValidMeshopt(std::string_view mode, std::string_view filter, size_t count, size_t stride) {
  const bool isUnfiltered = filter.empty() || filter == "NONE";
  if (mode != "ATTRIBUTES")
    return (mode == "INDICES" || (mode == "TRIANGLES" && count % 3 == 0)) && (stride == 2 || stride == 4) &&
           isUnfiltered;
  return stride > 0 && stride % 4 == 0 && stride <= 256 &&
         (isUnfiltered || filter == "EXPONENTIAL" || (filter == "OCTAHEDRAL" && stride <= 8) ||
          (filter == "QUATERNION" && stride == 8));
}

}  // namespace

GltfDocument::GltfDocument(ModelFile& modelFile) : file(modelFile) {
  std::shared_ptr<const TextFile> text = file.content;
  if (text->text.starts_with("glTF")) {
    const GlbChunks chunks = chunksOf(text->text, file.whole);
    binaryChunk_ = chunks.binary;
    text = std::make_shared<TextFile>(TextFile{text->name, std::string(chunks.json)});
  }
  root = parseGltf(text);
  const Json& version = root.require("asset").require("version");
  if (!version.text.starts_with('2'))
    throw badInput(version.where(), "glTF version \"{}\" is not supported; export glTF 2.0", version.text);
}

const std::vector<Json>& GltfDocument::list(std::string_view name) const { return itemsIn(&root, name); }

size_t GltfDocument::indexIn(std::string_view name, const Json& index) const {
  return readIndex(index, list(name), name);
}

const Json& GltfDocument::item(std::string_view name, const Json& index) const {
  return list(name)[indexIn(name, index)];
}

Path GltfDocument::locate(const Json& uri) {
  const std::string& written = readString(uri);
  if (written.starts_with("http://") || written.starts_with("https://"))
    throw badInput(uri.where(), "\"{}\" is on the web, and nothing is downloaded; save it beside the model", written);
  Path literal = resolvePath(file.path.parent_path(), written);
  return stampOf(literal) != FileStamp{} ? literal : file.locate(percentDecoded(written), file.path.parent_path());
}

std::string_view GltfDocument::buffer(const Json& index) {
  const size_t number = indexIn("buffers", index);
  const Json& description = list("buffers")[number];
  std::string_view bytes = binaryChunk_.value_or("");
  if (const Json* uri = description.find("uri")) {
    if (!buffers_.contains(number)) {
      std::optional<std::string> data = inlineData(*uri);
      buffers_[number] = data ? std::move(*data) : file.files.read(locate(*uri), limits::kMeshFileBytes, uri->where());
      file.countUnpacked(buffers_[number].size());
    }
    bytes = buffers_[number];
  } else if (number != 0 || !binaryChunk_) {
    throw damagedMesh(description.where(), "this buffer has no data");
  }
  const Json& length = description.require("byteLength");
  if (readNumber(length, 0) <= static_cast<double>(bytes.size())) return bytes.substr(0, readInt(length));
  throw damagedMesh(length.where(),
                    fmt::format("a buffer is longer than its {} of data", counted(bytes.size(), "byte")));
}

std::string_view GltfDocument::slice(const Json& range) {
  const std::string_view bytes = buffer(range.require("buffer"));
  const size_t offset = wholeIn(range, "byteOffset");
  const size_t length = readInt(range.require("byteLength"));
  if (offset + length > bytes.size()) throw damagedMesh(range.where(), "this view reads past its buffer");
  return bytes.substr(offset, length);
}

std::string GltfDocument::decompressed(const Json& meshopt) {
  const std::string& mode = readString(meshopt.require("mode"));
  const std::string filter = stringIn(meshopt, "filter");
  const size_t count = readInt(meshopt.require("count"), 1);
  const size_t stride = readInt(meshopt.require("byteStride"));
  if (!isValidMeshopt(mode, filter, count, stride))
    throw damagedMesh(meshopt.where(), "the mode, filter and stride of this meshopt data do not go together");
  const std::string_view packed = slice(meshopt);
  file.countUnpacked(count * stride);
  std::string bytes(count * stride, '\0');
  const auto decode = mode == "ATTRIBUTES" ? meshopt_decodeVertexBuffer
                      : mode == "TRIANGLES"
                          ? static_cast<decltype(&meshopt_decodeVertexBuffer)>(meshopt_decodeIndexBuffer)
                          : static_cast<decltype(&meshopt_decodeVertexBuffer)>(meshopt_decodeIndexSequence);
  if (decode(bytes.data(), count, stride, reinterpret_cast<const unsigned char*>(packed.data()), packed.size()) != 0)
    throw damagedMesh(meshopt.where(), "this meshopt data cannot be decoded");
  if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(bytes.data(), count, stride);
  if (filter == "QUATERNION") meshopt_decodeFilterQuat(bytes.data(), count, stride);
  if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(bytes.data(), count, stride);
  return bytes;
}

std::string_view GltfDocument::view(const Json& index) {
  const size_t number = indexIn("bufferViews", index);
  const Json& description = list("bufferViews")[number];
  const Json* meshopt = extensionOf(&description, "EXT_meshopt_compression");
  if (meshopt == nullptr) return slice(description);
  if (!decompressedViews_.contains(number)) decompressedViews_[number] = decompressed(*meshopt);
  return decompressedViews_[number];
}

MapImage GltfDocument::image(const Json& index) {
  const size_t number = indexIn("images", index);
  if (const auto known = images_.find(number); known != images_.end()) return known->second;
  const Json& description = list("images")[number];
  const Json* uri = description.find("uri");
  std::optional<std::string> bytes =
      uri != nullptr ? inlineData(*uri) : std::string(view(description.require("bufferView")));
  if (!bytes) return images_[number] = file.imageAt(locate(*uri), uri->where());
  file.countUnpacked(bytes->size());
  return images_[number] = file.embeddedImage(number, std::move(*bytes));
}

size_t readIndex(const Json& index, const std::vector<Json>& list, std::string_view name) {
  const size_t number = readInt(index);
  if (number < list.size()) return number;
  throw damagedMesh(index.where(), fmt::format("index {} is past its {} {}", number, list.size(), name));
}

const Json* objectIn(const Json* object, std::string_view key) {
  const Json* value = object != nullptr ? object->find(key) : nullptr;
  if (value != nullptr && !value->isObject()) throw wrongValue(*value, "an object");
  return value;
}

const Json* extensionOf(const Json* object, std::string_view name) {
  return objectIn(objectIn(object, "extensions"), name);
}

const std::vector<Json>& itemsIn(const Json* object, std::string_view key) {
  static const std::vector<Json> kNone;
  const Json* list = object != nullptr ? object->find(key) : nullptr;
  return list != nullptr ? list->items() : kNone;
}

std::optional<double> numberIn(const Json* object, std::string_view key) {
  const Json* value = object != nullptr ? object->find(key) : nullptr;
  return value != nullptr ? std::optional(readNumber(*value, -HUGE_VAL, HUGE_VAL)) : std::nullopt;
}

std::optional<std::vector<double>> numbersIn(const Json* object, std::string_view key, size_t count) {
  const Json* value = object != nullptr ? object->find(key) : nullptr;
  if (value == nullptr) return std::nullopt;
  std::vector<double> numbers;
  // Exporters add an alpha to colours that have none.
  for (const Json& item : readItems(*value, count, count == 3 ? 4 : count, counted(count, "number")))
    numbers.push_back(readNumber(item));
  numbers.resize(count);
  return numbers;
}

size_t wholeIn(const Json& object, std::string_view key) {
  const Json* value = object.find(key);
  return value != nullptr ? readInt(*value) : 0;
}

std::string stringIn(const Json& object, std::string_view key) {
  const Json* value = object.find(key);
  return value != nullptr ? readString(*value) : "";
}

}  // namespace glshot
