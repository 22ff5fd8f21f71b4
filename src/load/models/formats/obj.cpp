#include <algorithm>
#include <set>

#include "base/file.h"
#include "base/text.h"
#include "load/models/formats/mtl.h"
#include "load/models/formats/polygons.h"
#include "load/models/formats/word_lines.h"

namespace glshot {
namespace {

// "a.mtl" "b c.mtl", or a.mtl b.mtl.
std::vector<std::string_view> splitLibraryNames(const WordLines& lines) {
  std::vector<std::string_view> names;
  const char* start = nullptr;
  for (const std::string_view word : std::span(lines.words).subspan(1)) {
    if (start == nullptr) start = word.data();
    const bool isQuoted = *start == '"' && word.ends_with('"') && word.end() - start > 1;
    if (!isQuoted && !lowerCase(word).ends_with(".mtl")) continue;
    names.emplace_back(std::exchange(start, nullptr) + (isQuoted ? 1 : 0), word.end() - (isQuoted ? 1 : 0));
  }
  if (start != nullptr && *start != '#') names.emplace_back(start, lines.words.back().end());
  return names;
}

class ObjReader {
 public:
  explicit ObjReader(ModelFile& file) : file_(file), lines_(file.content) { polygons_.groups.emplace_back(); }

  Model read() {
    requireText(*file_.content, "an OBJ file");
    while (lines_.next()) readLine();
    checkHighestIndices();
    if (!hasElements_) showAllPoints();
    for (PolygonGroup& group : polygons_.groups) {
      for (auto* corners : {&group.faceCorners, &group.lineEnds, &group.points}) {
        for (Corner& corner : *corners) corner.color = colorOfPosition_[corner.position];
      }
    }
    Model model{.materials = usedMaterials()};
    addPolygons(std::move(polygons_), file_, model);
    return model;
  }

 private:
  // For positions, texture coordinates and normals, in the order of a corner's "1/2/3".
  static constexpr std::array<std::string_view, 3> kListKeywords{"v", "vt", "vn"};

  // An index may come before the line that it means.
  struct HighestIndex {
    int64_t index = 0;
    std::string_view word;
  };

  void readLine() {
    const std::span<const std::string_view> words = lines_.wordsBeforeComment();
    if (words.empty()) return;
    const std::string_view keyword = words.front();
    const std::span<const std::string_view> values = words.subspan(1);
    if (keyword == "v") {
      readPosition(values);
    } else if (keyword == "vt") {
      requireCount(values, 1, 3);
      polygons_.coordinates.emplace_back(lines_.numberOrNan(values[0]),
                                         values.size() > 1 ? lines_.numberOrNan(values[1]) : 0);
    } else if (keyword == "vn") {
      requireCount(values, 3, 3);
      polygons_.normals.emplace_back(lines_.vectorOf(values));
    } else if (keyword == "f" || keyword == "l" || keyword == "p") {
      readElement(keyword.front(), values);
    } else if (keyword == "o" || keyword == "g") {
      polygons_.groups.push_back({polygons_.groups.back().material});
    } else if (keyword == "usemtl") {
      useMaterial(lines_.nameFrom(1));
    } else if (keyword == "mtllib") {
      readLibraries();
    } else if (keyword == "curv" || keyword == "surf") {
      throw badInput(lines_.at(keyword), "free-form curves and surfaces are not supported; export polygons");
    }
  }

  void requireCount(std::span<const std::string_view> values, size_t fewest, size_t most) const {
    if (values.size() >= fewest && values.size() <= most) return;
    const std::string_view keyword = lines_.words.front();
    throw damagedMesh(lines_.at(keyword), fmt::format("\"{}\" cannot have {} values", keyword, values.size()));
  }

  // x y z, then nothing, w, r g b, or r g b a. The w is a weight for curves, and no divisor.
  void readPosition(std::span<const std::string_view> values) {
    requireCount(values, 3, values.size() == 5 ? 4 : 7);
    polygons_.positions.push_back(lines_.vectorOf(values));
    colorOfPosition_.push_back(values.size() < 6 ? Corner::kAbsent : polygons_.colors.size());
    if (values.size() < 6) return;
    polygons_.colors.emplace_back(lines_.vectorOf(values.subspan(3)),
                                  values.size() == 7 ? lines_.number(values[6]) : 1);
  }

  [[nodiscard]] std::array<int64_t, 3> listSizes() const {
    return {std::ssize(polygons_.positions), std::ssize(polygons_.coordinates), std::ssize(polygons_.normals)};
  }

  Corner readCorner(std::string_view text) {
    const std::array<int64_t, 3> sizes = listSizes();
    std::array<uint32_t, 3> indices{Corner::kAbsent, Corner::kAbsent, Corner::kAbsent};
    for (size_t list = 0; list < indices.size(); ++list) {
      const std::string_view word = text.substr(0, text.find('/'));
      text.remove_prefix(std::min(word.size() + 1, text.size()));
      if (word.empty() && list > 0) continue;
      const auto index = lines_.number<int64_t>(word);
      if (index == 0 || index < -sizes[list]) throw damagedMesh(lines_.at(word), "this index is out of range");
      if (index > highest_[list].index) highest_[list] = {index, word};
      indices[list] = index < 0 ? sizes[list] + index : index - 1;
    }
    return {indices[0], indices[1], indices[2]};
  }

  void readElement(char kind, std::span<const std::string_view> values) {
    hasElements_ = true;
    PolygonGroup& group = polygons_.groups.back();
    if (kind == 'f') {
      if (values.size() < 3) throw damagedMesh(lines_.at(lines_.words.front()), "a face needs three corners");
      for (const std::string_view value : values) group.faceCorners.push_back(readCorner(value));
      group.faceSizes.push_back(values.size());
    } else if (kind == 'l') {
      for (size_t end = 1; end < values.size(); ++end)
        group.lineEnds.insert(group.lineEnds.end(), {readCorner(values[end - 1]), readCorner(values[end])});
    } else {
      for (const std::string_view value : values) group.points.push_back(readCorner(value));
    }
  }

  void checkHighestIndices() const {
    for (size_t list = 0; list < highest_.size(); ++list) {
      const auto& [index, word] = highest_[list];
      if (index <= listSizes()[list]) continue;
      throw damagedMesh(lines_.at(word), fmt::format("index {} is past the {} \"{}\" lines", index, listSizes()[list],
                                                     kListKeywords[list]));
    }
  }

  void showAllPoints() {
    const bool hasNormals = polygons_.normals.size() == polygons_.positions.size();
    for (uint32_t index = 0; index < polygons_.positions.size(); ++index)
      polygons_.groups.back().points.push_back({.position = index, .normal = hasNormals ? index : Corner::kAbsent});
  }

  void useMaterial(std::string_view name) {
    const size_t material = materialNumbers_.try_emplace(name, materialNumbers_.size()).first->second;
    if (polygons_.groups.back().material != material) polygons_.groups.push_back({material});
  }

  // Spaces part several names, but programs also write one name with spaces in it.
  void readLibraries() {
    const auto located = [&](std::string_view name) { return file_.locate(name, file_.path.parent_path()); };
    const auto isThere = [](const Path& path) { return path.has_filename() && stampOf(path) != FileStamp{}; };
    const std::string_view whole = lines_.nameFrom(1);
    if (whole.empty() || !libraryLines_.insert(whole).second) return;
    for (const std::string_view name : isThere(located(whole)) ? std::vector{whole} : splitLibraryNames(lines_)) {
      const Path path = located(name);
      if (isThere(path)) {
        readMtl(path, lines_.at(name), file_, materials_);
      } else {
        lacksLibrary_ = true;
        file_.warn(warning(lines_.at(name), "there is no \"{}\", so its materials are left out", path.string()));
      }
    }
  }

  std::vector<Material> usedMaterials() {
    std::vector<Material> used(materialNumbers_.size(), plainMaterial());
    for (const auto& [name, number] : materialNumbers_) {
      if (const auto found = materials_.find(name); found != materials_.end()) {
        used[number] = found->second;
      } else if (!libraryLines_.empty() && !lacksLibrary_ && !name.empty() && name != "(null)") {
        file_.warn(warning(lines_.at(name), "no MTL file defines the material \"{}\"", name));
      }
      used[number].name = name;
    }
    // Some programs write "d 0" for opaque, and then do so throughout.
    const auto isInvisible = [](const Material& material) { return material.color && (*material.color)[3] == 0; };
    if (!std::ranges::all_of(used, isInvisible)) return used;
    for (Material& material : used) material.alphaMode = AlphaMode::Opaque;
    return used;
  }

  ModelFile& file_;
  WordLines lines_;
  Polygons polygons_;
  std::vector<uint32_t> colorOfPosition_;
  std::array<HighestIndex, 3> highest_;
  bool hasElements_ = false;
  std::map<std::string_view, size_t> materialNumbers_;
  std::set<std::string_view> libraryLines_;
  bool lacksLibrary_ = false;
  NamedMaterials materials_;
};

}  // namespace

Model readObj(ModelFile& file) { return ObjReader(file).read(); }

}  // namespace glshot
