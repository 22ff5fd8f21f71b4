#include <algorithm>
#include <bit>

#include "load/models/formats/polygons.h"
#include "load/models/formats/word_lines.h"
#include "scene/scalars.h"

namespace glshot {
namespace {

// Nothing stands for a double, which no buffer of a scene can hold.
using PlyType = std::optional<ScalarType>;

struct PlyProperty {
  std::string_view name;
  PlyType type;
  bool isList = false;
  PlyType countType;
};

struct PlyElement {
  std::string_view name;
  size_t count = 0;
  std::vector<PlyProperty> properties;
};

struct PlyHeader {
  std::string_view format;
  std::vector<PlyElement> elements;
  std::vector<std::string_view> textureFiles;
};

PlyType plyTypeOf(std::string_view word, const WordLines& lines) {
  using enum ScalarType;
  static const std::map<std::string_view, PlyType> kTypes = {
      {"char", Byte},   {"uchar", UByte},   {"int8", Byte},           {"uint8", UByte},
      {"short", Short}, {"ushort", UShort}, {"int16", Short},         {"uint16", UShort},
      {"int", Int},     {"uint", UInt},     {"int32", Int},           {"uint32", UInt},
      {"float", Float}, {"float32", Float}, {"double", std::nullopt}, {"float64", std::nullopt}};
  const auto found = kTypes.find(word);
  if (found == kTypes.end()) throw damagedMesh(lines.at(word), "PLY has no such type");
  return found->second;
}

PlyProperty readPlyProperty(const WordLines& lines) {
  const std::vector<std::string_view>& words = lines.words;
  if (words.size() == 3) return {words[2], plyTypeOf(words[1], lines)};
  if (words.size() == 5) return {words[4], plyTypeOf(words[3], lines), true, plyTypeOf(words[2], lines)};
  throw damagedMesh(lines.at(words[0]), "a property needs a type and a name");
}

// Lines that it does not know are passed over, since old exporters left "comment" out.
PlyHeader readPlyHeader(WordLines& lines, const Location& file) {
  if (!lines.next() || !equalsInAnyCase(lines.nameFrom(0), "ply"))
    throw damagedMesh(file, "it does not start with \"ply\"");
  PlyHeader header;
  while (lines.next()) {
    const std::vector<std::string_view>& words = lines.words;
    if (words[0] == "end_header") return header;
    if (words[0] == "format" && words.size() > 1) {
      header.format = words[1];
    } else if (words[0] == "element") {
      header.elements.push_back({words[words.size() > 1 ? 1 : 0], lines.number<size_t>(words.back())});
    } else if (words[0] == "property" && !header.elements.empty()) {
      header.elements.back().properties.push_back(readPlyProperty(lines));
    } else if (words[0] == "comment" && words.size() > 2 && equalsInAnyCase(words[1], "texturefile")) {
      header.textureFiles.push_back(lines.nameFrom(2));
    }
  }
  throw damagedMesh(file, "it ends within its header");
}

// The rows of the elements, as text or as bytes.
class PlyRows {
 public:
  PlyRows(WordLines& lines, std::string_view format, const Location& file)
      : lines_(lines), bytes_(lines.rest()), isText_(format == "ascii"), isBigEndian_(format == "binary_big_endian") {
    if (!isText_ && !isBigEndian_ && format != "binary_little_endian") throw damagedMesh(file, "unknown format");
  }

  // Fills `row` with the numbers of each property. Returns false if the file ends first.
  bool read(const PlyElement& element, std::vector<std::vector<double>>& row) {
    word_ = lines_.words.size();  // a row starts on a new line, but may take several
    row.resize(element.properties.size());
    for (size_t index = 0; index < row.size() && !hasEnded_; ++index) {
      const PlyProperty& property = element.properties[index];
      row[index].clear();
      for (double left = property.isList ? next(property.countType) : 1; left > 0 && !hasEnded_; --left)
        row[index].push_back(next(property.type));
    }
    return !hasEnded_;
  }

 private:
  double next(PlyType type) { return isText_ ? nextWord() : nextStored(type); }

  double nextWord() {
    if (word_ == lines_.words.size()) {
      word_ = 0;
      hasEnded_ = !lines_.next();
    }
    return hasEnded_ ? 0 : lines_.numberOrNan(lines_.words[word_++]);
  }

  double nextStored(PlyType type) {
    const size_t width = type ? bytesOf(*type) : sizeof(double);
    hasEnded_ = bytes_.size() < width;
    if (hasEnded_) return 0;
    std::array<char, sizeof(double)> stored{};
    std::copy_n(bytes_.begin(), width, stored.begin());
    if (isBigEndian_) std::reverse(stored.begin(), stored.begin() + width);
    bytes_.remove_prefix(width);
    return type ? loadNumber(stored.data(), *type) : std::bit_cast<double>(stored);
  }

  WordLines& lines_;
  size_t word_ = 0;
  std::string_view bytes_;
  bool isText_;
  bool isBigEndian_;
  bool hasEnded_ = false;
};

// Where an element keeps one vector, under any of its usual names.
class PlyColumns {
 public:
  using Names = std::initializer_list<std::string_view>;

  PlyColumns(const PlyElement& element, std::initializer_list<Names> spellings) {
    for (const Names& names : spellings) {
      for (const std::string_view name : names) {
        const auto found = std::ranges::find(element.properties, name, &PlyProperty::name);
        if (found == element.properties.end() || found->isList) break;
        columns_.push_back(found - element.properties.begin());
        type = found->type;
      }
      if (columns_.size() == names.size()) return;
      columns_.clear();
    }
  }

  explicit operator bool() const { return !columns_.empty(); }

  [[nodiscard]] glm::dvec3 in(const std::vector<std::vector<double>>& row) const {
    glm::dvec3 vector(0);
    for (int axis = 0; axis < std::ssize(columns_); ++axis) vector[axis] = row[columns_[axis]].front();
    return vector;
  }

  PlyType type;

 private:
  std::vector<size_t> columns_;
};

std::optional<size_t> listColumn(const PlyElement& element, std::initializer_list<std::string_view> names) {
  const auto found = std::ranges::find_if(element.properties, [&](const PlyProperty& property) {
    return property.isList && std::ranges::count(names, property.name) > 0;
  });
  return found == element.properties.end() ? std::nullopt : std::optional(found - element.properties.begin());
}

PlyColumns colorColumns(const PlyElement& element) {
  return {element, {{"red", "green", "blue"}, {"diffuse_red", "diffuse_green", "diffuse_blue"}, {"r", "g", "b"}}};
}

class PlyReader {
 public:
  explicit PlyReader(ModelFile& file)
      : file_(file),
        lines_(file.content),
        header_(readPlyHeader(lines_, file.whole)),
        rows_(lines_, header_.format, file.whole) {}

  Model read() {
    Model model{.materials = textureMaterials()};
    polygons_.groups.resize(std::max<size_t>(model.materials.size(), 1));
    for (size_t index = 0; index < model.materials.size(); ++index) polygons_.groups[index].material = index;
    for (const PlyElement& element : header_.elements) {
      if (element.name == "vertex") vertexCount_ += element.count;
      if (element.name == "face" || element.name == "tristrips") hasFaces_ |= element.count > 0;
    }
    for (const PlyElement& element : header_.elements) readElement(element);
    if (!hasFaces_ && polygons_.groups.front().lineEnds.empty()) showAllPoints();
    completeCorners();
    addPolygons(std::move(polygons_), file_, model);
    return model;
  }

 private:
  using Row = std::vector<std::vector<double>>;

  std::vector<Material> textureMaterials() {
    std::vector<Material> materials;
    for (const std::string_view name : header_.textureFiles) {
      const Path image = file_.locate(name, file_.path.parent_path());
      materials.emplace_back(plainMaterial()).maps[kBaseColorMap] = {file_.imageAt(image, lines_.at(name))};
    }
    return materials;
  }

  template <typename Use>
  void forEachRow(const PlyElement& element, const Use& use) {
    Row row;
    for (size_t done = 0; done < element.count; ++done) {
      if (!rows_.read(element, row)) {
        throw damagedMesh(file_.whole,
                          fmt::format("it ends after {} of {} \"{}\" elements", done, element.count, element.name));
      }
      use(row);
    }
  }

  void readElement(const PlyElement& element) {
    if (element.count == 0) return;
    if (element.properties.empty()) throw damagedMesh(lines_.at(element.name), "this element has no properties");
    if (element.name == "vertex") return readVertices(element);
    if (element.name == "face") return readFaces(element);
    if (element.name == "tristrips") return readStrips(element);
    // Beside faces, edges only mark creases.
    const PlyColumns ends(element, {{"vertex1", "vertex2"}});
    forEachRow(element, [&](const Row& row) {
      if (element.name != "edge" || hasFaces_ || !ends) return;
      for (const double end : {ends.in(row).x, ends.in(row).y}) polygons_.groups[0].lineEnds.push_back(cornerAt(end));
    });
  }

  uint32_t addColor(const PlyColumns& color, const Row& row) {
    const double full = color.type == ScalarType::UByte ? 255 : color.type == ScalarType::UShort ? 65535 : 1;
    polygons_.colors.emplace_back(color.in(row) / full, 1);
    return polygons_.colors.size() - 1;
  }

  void readVertices(const PlyElement& element) {
    const PlyColumns position(element, {{"x", "y", "z"}, {"x", "y"}});
    const PlyColumns normal(element, {{"nx", "ny", "nz"}, {"normal_x", "normal_y", "normal_z"}});
    const PlyColumns coordinates(element,
                                 {{"s", "t"}, {"u", "v"}, {"texture_u", "texture_v"}, {"texture_s", "texture_t"}});
    const PlyColumns color = colorColumns(element);
    if (!position) throw damagedMesh(lines_.at(element.name), "its vertices have no x, y and z");
    if (normal) firstVertex_.normal = 0;
    if (coordinates) firstVertex_.coordinates = polygons_.coordinates.size();
    if (color) firstVertex_.color = polygons_.colors.size();
    if (!polygons_.positions.empty()) throw damagedMesh(lines_.at(element.name), "it has two lists of vertices");
    forEachRow(element, [&](const Row& row) {
      polygons_.positions.push_back(position.in(row));
      if (normal) polygons_.normals.emplace_back(normal.in(row));
      if (coordinates) polygons_.coordinates.emplace_back(coordinates.in(row));
      if (color) addColor(color, row);
    });
  }

  [[nodiscard]] Corner cornerAt(double index) const {
    if (index >= 0 && index < static_cast<double>(vertexCount_)) return {static_cast<uint32_t>(index)};
    throw damagedMesh(file_.whole, fmt::format("index {} is past its {} vertices", index, vertexCount_));
  }

  [[nodiscard]] size_t indexColumn(const PlyElement& element) const {
    if (const auto column = listColumn(element, {"vertex_indices", "vertex_index"})) return *column;
    throw damagedMesh(lines_.at(element.name), "this element has no list \"vertex_indices\"");
  }

  void readFaces(const PlyElement& element) {
    const size_t indices = indexColumn(element);
    const std::optional<size_t> coordinates = listColumn(element, {"texcoord"});
    const PlyColumns texture(element, {{"texnumber"}});
    const PlyColumns color = colorColumns(element);
    forEachRow(element, [&](const Row& row) {
      const size_t size = row[indices].size();
      if (size == 0) throw damagedMesh(file_.whole, "a face has no vertices");
      const double number = texture ? texture.in(row).x : 0;
      PolygonGroup& group = polygons_.groups[number > 0 && number < polygons_.groups.size() ? size_t(number) : 0];
      std::vector<Corner>& corners = group.startElement(size);
      const uint32_t faceColor = color ? addColor(color, row) : Corner::kAbsent;
      for (size_t at = 0; at < size; ++at) {
        Corner& corner = corners.emplace_back(cornerAt(row[indices][at]));
        corner.color = faceColor;
        if (!coordinates || row[*coordinates].size() != 2 * size) continue;
        corner.coordinates = polygons_.coordinates.size();
        polygons_.coordinates.emplace_back(row[*coordinates][2 * at], row[*coordinates][2 * at + 1]);
      }
    });
  }

  // -1 ends a strip.
  void readStrips(const PlyElement& element) {
    const size_t indices = indexColumn(element);
    PolygonGroup& group = polygons_.groups.front();
    const size_t cornersBefore = group.faceCorners.size();
    forEachRow(element, [&](const Row& row) {
      std::vector<uint32_t> strip;
      for (size_t at = 0; at <= row[indices].size(); ++at) {
        if (at < row[indices].size() && row[indices][at] != -1) {
          strip.push_back(cornerAt(row[indices][at]).position);
          continue;
        }
        Primitive kind = Primitive::TriangleStrip;
        for (const uint32_t vertex : unchained(std::exchange(strip, {}), kind)) group.faceCorners.push_back({vertex});
      }
    });
    group.faceSizes.insert(group.faceSizes.end(), (group.faceCorners.size() - cornersBefore) / 3, 3);
  }

  // Depth cameras write NaN where they saw nothing.
  void showAllPoints() {
    for (uint32_t index = 0; index < polygons_.positions.size(); ++index) {
      if (!glm::any(glm::isnan(polygons_.positions[index]))) polygons_.groups.front().points.push_back({index});
    }
  }

  // A vertex's colour wins over its face's, which is often just white, and a face's coordinates over its vertices'.
  void completeCorners() {
    for (PolygonGroup& group : polygons_.groups) {
      for (auto* corners : {&group.faceCorners, &group.lineEnds, &group.points}) {
        for (Corner& corner : *corners) {
          if (firstVertex_.normal != Corner::kAbsent) corner.normal = corner.position;
          if (firstVertex_.color != Corner::kAbsent) corner.color = firstVertex_.color + corner.position;
          if (firstVertex_.coordinates != Corner::kAbsent && corner.coordinates == Corner::kAbsent)
            corner.coordinates = firstVertex_.coordinates + corner.position;
        }
      }
    }
  }

  ModelFile& file_;
  WordLines lines_;
  PlyHeader header_;
  PlyRows rows_;
  Polygons polygons_;
  size_t vertexCount_ = 0;
  bool hasFaces_ = false;
  Corner firstVertex_;  // where the vertices' own values start in each list
};

}  // namespace

Model readPly(ModelFile& file) { return PlyReader(file).read(); }

}  // namespace glshot
