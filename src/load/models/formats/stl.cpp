#include <cstring>

#include "base/text.h"
#include "load/models/formats/polygons.h"
#include "load/models/formats/word_lines.h"

// STL has no standard for colours, and programs disagree on what a facet's spare bits mean, so none are read.
namespace glshot {
namespace {

constexpr size_t kStlHeaderBytes = 84;
constexpr size_t kStlFacetBytes = 50;

// Some programs write zeros, or one normal for all facets.
glm::vec3 trustedNormal(const glm::vec3& given, const glm::vec3& a, const glm::vec3& b, const glm::vec3& c) {
  const glm::vec3 computed = faceNormal(a, b, c);
  return std::abs(glm::dot(given, computed)) > 0.9F ? given : computed;
}

Model readBinaryStl(ModelFile& file) {
  const std::string& bytes = file.content->text;
  if (bytes.size() < kStlHeaderBytes) throw damagedMesh(file.whole, "it ends within its header");
  uint32_t facets = 0;
  std::memcpy(&facets, &bytes[kStlHeaderBytes - sizeof facets], sizeof facets);
  // A few bytes more are padding or a line's end, but a whole facet more means a wrong count.
  if (const size_t needed = kStlHeaderBytes + kStlFacetBytes * facets;
      bytes.size() < needed || bytes.size() >= needed + kStlFacetBytes) {
    throw damagedMesh(file.whole,
                      fmt::format("{} triangles take {} bytes, but it has {}", facets, needed, bytes.size()));
  }
  if (facets == 0) return {};
  file.countVertices(uint64_t{3} * facets);
  MeshPrimitive primitive;
  primitive.positions.reserve(size_t{3} * facets);
  primitive.normals.reserve(size_t{3} * facets);
  for (size_t index = 0; index < facets; ++index) {
    std::array<glm::vec3, 4> facet{};  // the normal, then the corners
    std::memcpy(facet.data(), &bytes[kStlHeaderBytes + index * kStlFacetBytes], sizeof facet);
    primitive.positions.insert(primitive.positions.end(), facet.begin() + 1, facet.end());
    primitive.normals.insert(primitive.normals.end(), 3, trustedNormal(facet[0], facet[1], facet[2], facet[3]));
  }
  return {.nodes = {Node{}}, .placements = {{completed(std::move(primitive))}}};
}

class TextStlReader {
 public:
  explicit TextStlReader(ModelFile& file) : file_(file), lines_(file.content) {}

  Model read() {
    bool isInSolid = false;
    while (nextWord()) {
      if (is("solid") || is("endsolid")) {
        isInSolid = is("solid");
        if (isInSolid) polygons_.groups.emplace_back();
        // Its name follows.
        while (next_ < lines_.words.size() && lines_.words[next_] != "facet") ++next_;
      } else if (is("facet") && isInSolid) {
        readFacet();
      }
    }
    if (isInSolid) throw endsEarly();
    Model model;
    addPolygons(std::move(polygons_), file_, model);
    return model;
  }

 private:
  bool nextWord() {
    if (next_ == lines_.words.size()) {
      next_ = 0;
      if (!lines_.next()) return false;
    }
    word_ = lines_.words[next_++];
    return true;
  }

  [[nodiscard]] bool is(std::string_view keyword) const { return equalsInAnyCase(word_, keyword); }
  [[nodiscard]] Error endsEarly() const { return damagedMesh(file_.whole, "it ends before \"endsolid\""); }

  glm::dvec3 readVector() {
    glm::dvec3 vector;
    for (int axis = 0; axis < 3; ++axis) {
      if (!nextWord()) throw endsEarly();
      vector[axis] = lines_.numberOrNan(word_);
    }
    return vector;
  }

  void readFacet() {
    const std::string_view start = word_;
    std::vector<glm::dvec3>& positions = polygons_.positions;
    const size_t first = positions.size();
    glm::dvec3 normal(0);
    do {
      if (!nextWord()) throw endsEarly();
      if (is("normal")) normal = readVector();
      if (is("vertex")) positions.push_back(readVector());
    } while (!is("endfacet"));
    if (positions.size() != first + 3) throw damagedMesh(lines_.at(start), "a facet needs three vertices");
    PolygonGroup& group = polygons_.groups.back();
    for (uint32_t corner = first; corner < positions.size(); ++corner)
      group.faceCorners.push_back({.position = corner, .normal = static_cast<uint32_t>(polygons_.normals.size())});
    group.faceSizes.push_back(3);
    polygons_.normals.push_back(trustedNormal(normal, glm::vec3(0), positions[first + 1] - positions[first],
                                              positions[first + 2] - positions[first]));
  }

  ModelFile& file_;
  WordLines lines_;
  size_t next_ = 0;
  std::string_view word_;
  Polygons polygons_;
};

}  // namespace

Model readStl(ModelFile& file) {
  const std::string& bytes = file.content->text;
  // Many binary files start with "solid" too.
  const bool isText = bytes.find('\0') == std::string::npos &&
                      lowerCase(bytes.substr(0, kStlHeaderBytes)).find("solid") != std::string::npos;
  return isText ? TextStlReader(file).read() : readBinaryStl(file);
}

}  // namespace glshot
