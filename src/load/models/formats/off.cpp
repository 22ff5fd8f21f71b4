// assimp reads OFF too, but it drops the colours of faces, and draws what is left of a damaged file.
#include <algorithm>

#include "load/models/formats/polygons.h"
#include "load/models/formats/word_lines.h"

namespace glshot {
namespace {

class OffReader {
 public:
  explicit OffReader(ModelFile& file) : file_(file), lines_(file.content) {}

  Model read() {
    requireText(*file_.content, "a supported OFF file");
    const auto [vertices, faces] = readHeader();
    for (size_t done = 0; done < vertices; ++done) readVertex(nextRow(done, vertices, "vertices"));
    PolygonGroup& group = polygons_.groups.emplace_back();
    for (size_t done = 0; done < faces; ++done) readFace(nextRow(done, faces, "faces"), group);
    if (faces == 0) group.points = vertices_;
    Model model;
    addPolygons(std::move(polygons_), file_, model);
    return model;
  }

 private:
  using Words = std::span<const std::string_view>;

  // Empty at the end of the file.
  Words nextWords() {
    while (lines_.next()) {
      if (const Words words = lines_.wordsBeforeComment(); !words.empty()) return words;
    }
    return {};
  }

  Words nextRow(size_t done, size_t count, std::string_view plural) {
    const Words words = nextWords();
    if (words.empty()) throw damagedMesh(file_.whole, fmt::format("it ends after {} of {} {}", done, count, plural));
    return words;
  }

  // Letters before "OFF" say what a vertex has. Some writers go on with the counts without even a space.
  std::pair<size_t, size_t> readHeader() {
    const Words first = nextWords();
    std::vector<std::string_view> counts(first.begin(), first.end());
    const size_t at = counts.empty() ? std::string_view::npos : counts[0].find("OFF");
    if (at == std::string_view::npos || counts[0].find_first_not_of("STCN") != at)
      throw damagedMesh(file_.whole, "it does not start with \"OFF\"");
    letters_ = counts[0].substr(0, at);
    counts[0].remove_prefix(at + 3);
    std::erase(counts, "");
    if (counts.empty()) std::ranges::copy(nextWords(), std::back_inserter(counts));
    if (counts.size() < 2) throw damagedMesh(file_.whole, "it ends within its header");
    return {lines_.number<size_t>(counts[0]), lines_.number<size_t>(counts[1])};
  }

  void requireWords(Words words, size_t count) const {
    if (words.size() < count) throw damagedMesh(lines_.at(words[0]), "this line has too few values");
  }

  uint32_t addColor(Words words) {
    polygons_.colors.emplace_back(lines_.vectorOf(words), 1);
    return polygons_.colors.size() - 1;
  }

  void readVertex(Words words) {
    const bool hasNormal = letters_.find('N') != std::string_view::npos;
    const bool hasColor = letters_.find('C') != std::string_view::npos;
    requireWords(words, 3 + (hasNormal ? 3 : 0) + (hasColor ? 3 : 0));
    Corner& vertex = vertices_.emplace_back(Corner{static_cast<uint32_t>(vertices_.size())});
    polygons_.positions.push_back(lines_.vectorOf(words));
    if (hasNormal) {
      vertex.normal = vertex.position;
      polygons_.normals.emplace_back(lines_.vectorOf(words.subspan(3)));
    }
    if (hasColor) vertex.color = addColor(words.subspan(hasNormal ? 6 : 3));
  }

  // The number of its corners, their indices, and perhaps a colour.
  void readFace(Words words, PolygonGroup& group) {
    const size_t size = lines_.number<uint32_t>(words[0]);
    requireWords(words, 1 + size);
    const uint32_t color = words.size() >= size + 4 ? addColor(words.subspan(1 + size)) : Corner::kAbsent;
    std::vector<Corner>& corners = group.startElement(size);
    for (const std::string_view word : words.subspan(1, size)) {
      const auto index = lines_.number<size_t>(word);
      if (index >= vertices_.size())
        throw damagedMesh(lines_.at(word), fmt::format("index {} is past its {} vertices", index, vertices_.size()));
      Corner& corner = corners.emplace_back(vertices_[index]);
      if (corner.color == Corner::kAbsent) corner.color = color;
    }
  }

  ModelFile& file_;
  WordLines lines_;
  std::string_view letters_;
  std::vector<Corner> vertices_;
  Polygons polygons_;
};

}  // namespace

Model readOff(ModelFile& file) { return OffReader(file).read(); }

}  // namespace glshot
