#pragma once

#include <cstdint>
#include <vector>

#include "load/models/model_file.h"

// The faces of OBJ, PLY and OFF files: polygons whose corners each pick their values from separate lists.
namespace glshot {

// Indices in the lists of Polygons, or kAbsent.
struct Corner {
  static constexpr uint32_t kAbsent = UINT32_MAX;

  uint32_t position = 0;
  uint32_t coordinates = kAbsent;
  uint32_t normal = kAbsent;
  uint32_t color = kAbsent;

  bool operator==(const Corner&) const = default;
};

// What is drawn with one material.
struct PolygonGroup {
  std::optional<size_t> material;
  std::vector<Corner> faceCorners;
  std::vector<uint32_t> faceSizes;  // three or more
  std::vector<Corner> lineEnds;
  std::vector<Corner> points;

  // The list that the corners of a point, a line or a face go in.
  std::vector<Corner>& startElement(size_t corners) {
    if (corners > 2) faceSizes.push_back(corners);
    return corners == 1 ? points : corners == 2 ? lineEnds : faceCorners;
  }
};

struct Polygons {
  std::vector<glm::dvec3> positions;
  std::vector<glm::vec2> coordinates;
  std::vector<glm::vec3> normals;
  std::vector<glm::vec4> colors;  // up to 1, or up to 255
  std::vector<PolygonGroup> groups;
};

// Gives `model` a node that shows the polygons, whose indices must be in range.
void addPolygons(Polygons polygons, ModelFile& file, Model& model);

}  // namespace glshot
