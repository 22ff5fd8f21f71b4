#include "load/models/check.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <map>

#include "base/limits.h"
#include "base/text.h"

namespace glshot {
namespace {

using SharedText = std::shared_ptr<const TextFile>;

// Steps through the lines that are not blank, and splits each at its spaces.
class WordLines {
 public:
  explicit WordLines(SharedText file) : file_(std::move(file)), rest_(file_->text) {}

  bool next() {
    words.clear();
    while (words.empty() && !rest_.empty()) readLine();
    return !words.empty();
  }

  [[nodiscard]] std::string_view line() const { return {words.front().begin(), words.back().end()}; }
  [[nodiscard]] std::string_view rest() const { return rest_; }
  [[nodiscard]] Location at(std::string_view word) const { return {file_, size_t(word.data() - file_->text.data())}; }

  std::vector<std::string_view> words;

 private:
  void readLine() {
    size_t start = 0;
    for (size_t at = 0;; ++at) {
      const char next = at < rest_.size() ? rest_[at] : '\n';
      if (next != ' ' && next != '\t' && next != '\r' && next != '\n') continue;
      if (at > start) words.push_back(rest_.substr(start, at - start));
      start = at + 1;
      if (next != '\n' && (next != '\r' || rest_.substr(start).starts_with('\n'))) continue;
      if (words.empty() || words.back() != "\\") break;
      words.pop_back();  // a backslash joins two lines
    }
    rest_.remove_prefix(std::min(start, rest_.size()));
  }

  SharedText file_;
  std::string_view rest_;
};

template <typename Number>
Number numberIn(std::string_view word, const WordLines& lines) {
  Number value{};
  const auto [end, error] = std::from_chars(word.begin() + word.starts_with('+'), word.end(), value);
  if (error != std::errc() || end != word.end()) throw damagedMesh(lines.at(word), "a number is needed here");
  return value;
}

// For positions, texture coordinates and normals, in the order of a face's "1/2/3".
struct ObjList {
  std::string_view keyword;
  int64_t count = 0;
  int64_t highestUsed = 0;
  std::string_view highestWord;
};
using ObjLists = std::array<ObjList, 3>;

void checkObjCorner(std::string_view corner, ObjLists& lists, const WordLines& lines) {
  for (ObjList& list : lists) {
    const std::string_view word = corner.substr(0, corner.find('/'));
    corner.remove_prefix(std::min(word.size() + 1, corner.size()));
    if (word.empty()) continue;
    const auto index = numberIn<int64_t>(word, lines);
    if (index == 0 || index < -list.count) throw damagedMesh(lines.at(word), "this index is out of range");
    if (index > list.highestUsed) list = {list.keyword, list.count, index, word};
  }
}

// Returns how many values a line of geometry has before any comment, and 0 for other lines.
size_t checkObjLine(ObjLists& lists, const WordLines& lines) {
  const std::string_view keyword = lines.words.front();
  const auto& words = lines.words;
  const size_t values = std::ranges::find(words, '#', [](auto word) { return word.front(); }) - words.begin() - 1;
  if (const auto list = std::ranges::find(lists, keyword, &ObjList::keyword); list != lists.end()) {
    ++list->count;
    const bool whole = keyword == "v" ? values == 3 || values == 4 || values == 6 : values == 3;
    if (!whole && (keyword != "vt" || values != 2)) {
      throw damagedMesh(lines.at(keyword), fmt::format("\"{}\" cannot have {} values", keyword, values));
    }
    for (size_t i = 1; i <= values; ++i) numberIn<double>(words[i], lines);
  } else if (keyword == "f" || keyword == "l" || keyword == "p") {
    if (keyword == "f" && values < 3) throw damagedMesh(lines.at(keyword), "a face needs three corners");
    for (size_t i = 1; i <= values; ++i) checkObjCorner(words[i], lists, lines);
  } else if (keyword == "curv" || keyword == "surf") {
    throw badInput(lines.at(keyword), "free-form curves and surfaces are not supported; export polygons");
  } else {
    return 0;
  }
  return values;
}

// Other lines stay as they are, since names may hold spaces and "#".
void appendObjLine(std::string& cleaned, const WordLines& lines, size_t values) {
  cleaned += values == 0 ? lines.line() : lines.words[0];
  for (size_t i = 1; i <= values; ++i) (cleaned += ' ') += lines.words[i];
  cleaned += '\n';
}

struct PlyProperty {
  size_t countBytes = 0;  // not 0 for a list
  size_t bytes = 0;
};

struct PlyElement {
  std::string_view name;
  size_t count = 0;
  std::vector<PlyProperty> properties;

  // assimp takes an element that it does not know for an empty one, and so misreads all that follows.
  [[nodiscard]] bool isKept() const { return name == "vertex" || name == "face"; }
};

struct PlyHeader {
  std::string_view format;
  std::vector<PlyElement> elements;
};

size_t plyTypeBytes(std::string_view type, const WordLines& lines) {
  static const std::map<std::string_view, size_t> kBytes = {
      {"char", 1},  {"uchar", 1},   {"int8", 1},   {"uint8", 1},  {"short", 2}, {"ushort", 2},
      {"int16", 2}, {"uint16", 2},  {"int", 4},    {"uint", 4},   {"int32", 4}, {"uint32", 4},
      {"float", 4}, {"float32", 4}, {"double", 8}, {"float64", 8}};
  const auto found = kBytes.find(type);
  if (found == kBytes.end()) throw damagedMesh(lines.at(type), "PLY has no such type");
  return found->second;
}

PlyHeader readPlyHeader(WordLines& lines, std::string& cleaned, const Location& file) {
  PlyHeader header;
  if (!lines.next() || lines.line() != "ply") throw damagedMesh(file, "it does not start with \"ply\"");
  do {
    const auto& words = lines.words;
    if (words[0] == "format" && words.size() == 3) {
      header.format = words[1];
      // assimp takes a first byte of 10 for part of the header's line end, so an edge, which it ignores, goes first.
      cleaned.append(lines.line()) += "\nelement edge 1\nproperty uchar vertex1\n";
      continue;
    } else if (words[0] == "element" && words.size() == 3) {
      header.elements.push_back({words[1], numberIn<size_t>(words[2], lines)});
    } else if (words[0] == "property" && !header.elements.empty() && words.size() == 3) {
      header.elements.back().properties.push_back({0, plyTypeBytes(words[1], lines)});
    } else if (words[0] == "property" && !header.elements.empty() && words.size() == 5) {
      header.elements.back().properties.push_back({plyTypeBytes(words[2], lines), plyTypeBytes(words[3], lines)});
    } else if (words[0] == "comment" || words[0] == "obj_info") {
      // Among an element's properties, a comment ends the list for assimp.
      if (!header.elements.empty() || words.size() < 3 || words[1] != "TextureFile") continue;
    } else if (words[0] != "ply" && words[0] != "end_header") {
      throw damagedMesh(lines.at(words[0]), "this is no line of a PLY header");
    }
    const bool isEnd = words[0] == "end_header";
    if (isEnd || header.elements.empty() || header.elements.back().isKept()) cleaned.append(lines.line()) += '\n';
    if (isEnd) return header;
  } while (lines.next());
  throw damagedMesh(file, "it ends within its header");
}

void refuseUndrawnElements(const PlyHeader& header, const WordLines& lines) {
  const bool hasFaces = std::ranges::any_of(header.elements, [](auto& e) { return e.name == "face" && e.count > 0; });
  for (const PlyElement& element : header.elements) {
    if (element.count == 0) continue;
    if (element.properties.empty()) throw damagedMesh(lines.at(element.name), "this element has no properties");
    if (element.name == "tristrips" || (element.name == "edge" && !hasFaces)) {
      throw badInput(lines.at(element.name), "PLY's \"{}\" element is not supported; export faces", element.name);
    }
  }
}

bool skipTextRow(const PlyElement& element, WordLines& lines) {
  if (!lines.next()) return false;
  size_t needed = 0;
  for (const PlyProperty& property : element.properties) {
    if (property.countBytes != 0 && needed < lines.words.size())
      needed += numberIn<uint32_t>(lines.words[needed], lines);
    ++needed;
  }
  if (needed > lines.words.size()) throw damagedMesh(lines.at(lines.line()), "this line has too few values");
  for (const std::string_view word : lines.words) numberIn<double>(word, lines);
  return true;
}

bool skipBinaryRow(const PlyElement& element, bool bigEndian, std::string_view& data) {
  for (const PlyProperty& property : element.properties) {
    if (data.size() < property.countBytes) return false;
    size_t count = property.countBytes == 0 ? 1 : 0;
    for (size_t i = 0; i < property.countBytes; ++i) {
      count = count << 8U | static_cast<uint8_t>(data[bigEndian ? i : property.countBytes - 1 - i]);
    }
    data.remove_prefix(property.countBytes);
    if (data.size() / property.bytes < count) return false;
    data.remove_prefix(count * property.bytes);
  }
  return true;
}

}  // namespace

void requireMeshVertices(uint64_t vertices, const Location& file) {
  if (vertices <= limits::kMeshVertices) return;
  throw badInput(file, "the mesh draws {} vertices, past the limit of {}", vertices, limits::kMeshVertices);
}

Error damagedMesh(const Location& where, std::string_view cause) {
  return badInput(where, "the mesh is damaged: {}", cause);
}

std::string checkObj(const SharedText& file) {
  if (file->text.find('\0') != std::string::npos) {
    throw damagedMesh(Location::ofFile(file->name), "it holds zero bytes, but an OBJ file is UTF-8 text");
  }
  ObjLists lists{{{"v"}, {"vt"}, {"vn"}}};
  WordLines lines(file);
  std::string cleaned = "# assimp refuses a file of under 16 bytes\n";
  cleaned.reserve(cleaned.size() + file->text.size() + 1);
  while (lines.next()) appendObjLine(cleaned, lines, checkObjLine(lists, lines));
  for (const ObjList& list : lists) {
    if (list.highestUsed <= list.count) continue;
    throw damagedMesh(lines.at(list.highestWord),
                      fmt::format("index {} is past the {} \"{}\" lines", list.highestUsed, list.count, list.keyword));
  }
  return cleaned;
}

std::string checkStl(TextFile file) {
  constexpr size_t kHeaderBytes = 84;
  constexpr size_t kFacetBytes = 50;
  const std::string& bytes = file.text;
  const Location whole = Location::ofFile(file.name);
  // Many binary files start with "solid" too.
  if (bytes.find('\0') == std::string::npos &&
      lowerCase(bytes.substr(0, kHeaderBytes)).find("solid") != std::string::npos) {
    return lowerCase(bytes);
  }
  if (bytes.size() < kHeaderBytes) throw damagedMesh(whole, "it ends within its header");
  uint32_t facets = 0;
  std::memcpy(&facets, &bytes[kHeaderBytes - sizeof facets], sizeof facets);
  if (const size_t needed = kHeaderBytes + kFacetBytes * facets; needed != bytes.size()) {
    throw damagedMesh(whole, fmt::format("{} triangles take {} bytes, but it has {}", facets, needed, bytes.size()));
  }
  requireMeshVertices(uint64_t{3} * facets, whole);
  return std::move(file.text);
}

std::string checkPly(const SharedText& file) {
  const Location whole = Location::ofFile(file->name);
  WordLines lines(file);
  std::string cleaned;
  const PlyHeader header = readPlyHeader(lines, cleaned, whole);
  refuseUndrawnElements(header, lines);
  const bool isText = header.format == "ascii";
  const bool bigEndian = header.format == "binary_big_endian";
  if (!isText && !bigEndian && header.format != "binary_little_endian") throw damagedMesh(whole, "unknown format");

  std::string_view data = lines.rest();
  cleaned += isText ? "0\n" : "0";  // the edge
  for (const PlyElement& element : header.elements) {
    const char* const start = data.data();
    for (size_t row = 0; row < element.count; ++row) {
      if (!(isText ? skipTextRow(element, lines) : skipBinaryRow(element, bigEndian, data))) {
        throw damagedMesh(whole,
                          fmt::format("it ends after {} of {} \"{}\" elements", row, element.count, element.name));
      }
      if (isText && element.isKept()) cleaned.append(lines.line()) += '\n';
    }
    if (element.isKept()) cleaned.append(start, data.data());
  }
  return cleaned;
}

}  // namespace glshot
