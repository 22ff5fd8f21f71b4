#include "load/models/formats/polygons.h"

#include <algorithm>
#include <cmath>

namespace glshot {
namespace {

// A polygon seen from the side on which its corners run anticlockwise.
std::vector<glm::dvec2> flattened(std::span<const uint32_t> polygon, const std::vector<glm::vec3>& positions) {
  const auto at = [&](size_t corner) { return glm::dvec3(positions[polygon[corner]] - positions[polygon[0]]); };
  glm::dvec3 normal(0);
  for (size_t corner = 2; corner < polygon.size(); ++corner) normal += glm::cross(at(corner - 1), at(corner));
  const glm::dvec3 size = glm::abs(normal);
  const int axis = size.x > std::max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
  std::vector<glm::dvec2> points;
  points.reserve(polygon.size());
  for (size_t corner = 0; corner < polygon.size(); ++corner)
    points.emplace_back(at(corner)[(axis + 1) % 3], at(corner)[(axis + 2) % 3] * (normal[axis] < 0 ? -1 : 1));
  return points;
}

double leftTurn(const glm::dvec2& a, const glm::dvec2& b, const glm::dvec2& c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

// Cuts off one corner after another, each time one that holds no other. A convex polygon becomes a fan.
void triangulate(std::span<const uint32_t> polygon, const std::vector<glm::vec3>& positions,
                 std::vector<uint32_t>& triangles) {
  const std::vector<glm::dvec2> points = flattened(polygon, positions);
  const size_t count = polygon.size();
  std::vector<size_t> next(count);
  std::vector<glm::dvec2> dents;  // only these can lie within a corner
  for (size_t at = 0; at < count; ++at) {
    next[at] = (at + 1) % count;
    if (leftTurn(points[(at + count - 1) % count], points[at], points[next[at]]) < 0) dents.push_back(points[at]);
  }
  const auto canCut = [&](const glm::dvec2& a, const glm::dvec2& b, const glm::dvec2& c) {
    return leftTurn(a, b, c) >= 0 && std::ranges::none_of(dents, [&](const glm::dvec2& p) {
             return p != a && p != b && p != c && leftTurn(a, b, p) >= 0 && leftTurn(b, c, p) >= 0 &&
                    leftTurn(c, a, p) >= 0;
           });
  };
  // A polygon that crosses itself may have no such corner. After a whole round without one, any will do.
  size_t passed = 0;
  for (size_t first = 0, left = count; left >= 3;) {
    const size_t second = next[first];
    const size_t third = next[second];
    if (passed >= left || canCut(points[first], points[second], points[third])) {
      triangles.insert(triangles.end(), {polygon[first], polygon[second], polygon[third]});
      next[first] = third;
      if (passed < left) passed = 0;
      --left;
    } else {
      first = second;
      ++passed;
    }
  }
}

class PrimitiveBuilder {
 public:
  PrimitiveBuilder(const Polygons& polygons, const glm::dvec3& origin)
      : polygons_(polygons), origin_(origin), latestVertex_(polygons.positions.size()) {}

  // With an index for each corner.
  MeshPrimitive build(Primitive kind, const std::vector<Corner>& corners) {
    MeshPrimitive primitive{.kind = kind};
    // Corners that agree in all their values share a vertex, if no other used the position in between.
    std::vector<Corner> vertices;
    primitive.indices.reserve(corners.size());
    for (const Corner& corner : corners) {
      uint32_t& vertex = latestVertex_[corner.position];
      if (vertex >= vertices.size() || vertices[vertex] != corner) {
        vertex = vertices.size();
        vertices.push_back(corner);
      }
      primitive.indices.push_back(vertex);
    }
    primitive.positions.reserve(vertices.size());
    for (const Corner& vertex : vertices)
      primitive.positions.emplace_back(polygons_.positions[vertex.position] - origin_);
    primitive.normals = picked(polygons_.normals, vertices, &Corner::normal, glm::vec3(0));
    primitive.colors = picked(polygons_.colors, vertices, &Corner::color, glm::vec4(1));
    auto coordinates = picked(polygons_.coordinates, vertices, &Corner::coordinates, glm::vec2(0));
    if (!coordinates.empty()) primitive.coordinates[0] = std::move(coordinates);
    return primitive;
  }

 private:
  // Empty if no vertex has a value.
  template <typename Element>
  static std::vector<Element> picked(const std::vector<Element>& list, const std::vector<Corner>& vertices,
                                     uint32_t Corner::*index, Element fallback) {
    std::vector<Element> values;
    if (std::ranges::count(vertices, Corner::kAbsent, index) == std::ssize(vertices)) return values;
    values.reserve(vertices.size());
    for (const Corner& vertex : vertices)
      values.push_back(vertex.*index == Corner::kAbsent ? fallback : list[vertex.*index]);
    return values;
  }

  const Polygons& polygons_;
  glm::dvec3 origin_;
  std::vector<uint32_t> latestVertex_;  // by position
};

void triangulateFaces(MeshPrimitive& primitive, const std::vector<uint32_t>& faceSizes) {
  if (primitive.indices.size() == 3 * faceSizes.size()) return;
  const std::vector<uint32_t> corners = std::exchange(primitive.indices, {});
  for (size_t first = 0; const uint32_t size : faceSizes) {
    triangulate(std::span(corners).subspan(first, size), primitive.positions, primitive.indices);
    first += size;
  }
}

// Where the node must stand for floats to hold the positions around it.
glm::dvec3 originFor(const std::vector<glm::dvec3>& positions) {
  Box box;
  for (const glm::dvec3& position : positions) box.add(position);
  return isFarFromOrigin(box) ? box.lowest : glm::dvec3(0);
}

void scaleColorsToOne(std::vector<glm::vec4>& colors) {
  if (std::ranges::none_of(colors, [](const glm::vec4& color) { return std::max({color.r, color.g, color.b}) > 2; }))
    return;
  for (glm::vec4& color : colors) color = glm::vec4(glm::vec3(color) / 255.0F, color.a > 1 ? color.a / 255 : color.a);
}

}  // namespace

void addPolygons(Polygons polygons, ModelFile& file, Model& model) {
  scaleColorsToOne(polygons.colors);
  const glm::dvec3 origin = originFor(polygons.positions);
  PrimitiveBuilder builder(polygons, origin);
  for (const PolygonGroup& group : polygons.groups) {
    file.countVertices(3 * (group.faceCorners.size() - 2 * group.faceSizes.size()) + group.lineEnds.size() +
                       group.points.size());
    for (const auto& [kind, corners] : {std::pair(Primitive::Triangles, &group.faceCorners),
                                        {Primitive::Lines, &group.lineEnds},
                                        {Primitive::Points, &group.points}}) {
      if (corners->empty()) continue;
      MeshPrimitive primitive = builder.build(kind, *corners);
      primitive.material = group.material;
      if (kind == Primitive::Triangles) triangulateFaces(primitive, group.faceSizes);
      model.placements.push_back({completed(std::move(primitive)), model.nodes.size()});
    }
  }
  model.nodes.push_back({.translation = origin});
}

}  // namespace glshot
