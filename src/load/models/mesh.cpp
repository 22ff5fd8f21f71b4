#include "load/models/mesh.h"

#include <algorithm>
#include <cmath>

#include "load/models/model_file.h"
#include "scene/motion.h"
#include "scene/scalars.h"

namespace glshot {
namespace {

constexpr Color kWhite{1, 1, 1, 1};
constexpr Color kLightGrey{0.8, 0.8, 0.8, 1};

Attribute floatAttribute(SharedBytes bytes, int size) {
  return {.data = std::move(bytes), .size = size, .stride = size * sizeof(float)};
}

// change(value) for each vertex of each instance.
template <typename Vector, typename Change>
Attribute attributeOf(const std::vector<Vector>& values, const Placement& placement, const Change& change) {
  std::vector<Vector> changed;
  changed.reserve(values.size() * placement.instances.size());
  for (size_t instance = 0; instance < placement.instances.size(); ++instance)
    std::ranges::transform(values, std::back_inserter(changed), change);
  return floatAttribute(sharedBytesOf(changed), Vector::length());
}

// Zero, unless floats would be too coarse there. A few vertices stand for each placement.
glm::dvec3 originOf(const Model& model, const Rig& rig) {
  const Pose pose = poseAt(rig, 0);
  Box box;
  for (const Placement& placement : model.placements) {
    const size_t node = placement.skin ? placement.skin->joints.front() : placement.node;
    const glm::dmat4 matrix = pose.matrices[node] * (placement.skin ? placement.skin->inverseBindMatrices.front()
                                                                    : placement.instances.front());
    const std::vector<glm::vec3>& positions = placement.primitive->positions;
    constexpr size_t kSamples = 64;
    for (size_t at = 0; at < positions.size(); at += positions.size() / kSamples + 1)
      box.add(matrix * glm::dvec4(positions[at], 1));
  }
  return isFarFromOrigin(box) ? box.lowest : glm::dvec3(0);
}

bool hasArea(const Geometry& triangles) {
  const std::span<const glm::vec3> positions = positionsIn(*triangles.attributes.at("a_position").data);
  const auto* indices =
      triangles.indices ? reinterpret_cast<const uint32_t*>(triangles.indices->data->data()) : nullptr;
  const auto corner = [&](int at) { return glm::dvec3(positions[indices != nullptr ? indices[at] : at]); };
  for (int at = 0; at < triangles.count; at += 3) {
    if (glm::cross(corner(at + 1) - corner(at), corner(at + 2) - corner(at)) != glm::dvec3(0)) return true;
  }
  return false;
}

class MeshBuilder {
 public:
  MeshBuilder(const Model& model, const MeshOptions& options, const Location& file)
      : model_(model),
        file_(file),
        mesh_{&model, options.isPhysical, {model.nodes, options.clip ? model.clips[*options.clip] : Clip{}}},
        isMoved_(model.nodes.size()),
        isMorphed_(model.nodes.size()) {
    mesh_.rig.origin = originOf(model, mesh_.rig);
    start_ = poseAt(mesh_.rig, 0);
    for (const Track& track : mesh_.rig.clip.tracks) {
      if (track.seconds.size() > 1)
        (track.property == Track::Property::Weights ? isMorphed_ : isMoved_)[track.node] = true;
    }
  }

  Mesh build() {
    for (const bool blended : {false, true}) {
      for (const Placement& placement : model_.placements) {
        if ((materialOf(placement).alphaMode == AlphaMode::Blend) != blended) continue;
        blended&& mesh_.isPhysical ? addEachInstance(placement) : addPart(placement);
      }
    }
    if (!moving_.empty()) {
      mesh_.extent.push_back(positionsThroughClip());
      mesh_.moving = std::make_shared<MovingMesh>(MovingMesh{mesh_.rig, std::move(moving_)});
    }
    if (std::ranges::all_of(mesh_.parts,
                            [](const MeshPart& part) { return part.geometry.primitive == Primitive::Points; })) {
      for (const MeshPart& part : mesh_.parts) mesh_.cloudPoints += part.geometry.count;
    }
    return std::move(mesh_);
  }

 private:
  [[nodiscard]] const Material& materialOf(const Placement& placement) const {
    static const Material kGltfDefault{.isDoubleSided = false};
    static const Material kOtherDefault = plainMaterial();
    const std::optional<size_t>& index = placement.primitive->material;
    return index ? model_.materials[*index] : model_.isGltf ? kGltfDefault : kOtherDefault;
  }

  [[nodiscard]] bool isMoved(std::optional<size_t> node) const {
    while (node && !isMoved_[*node]) node = model_.nodes[*node].parent;
    return node.has_value();
  }

  [[nodiscard]] bool moves(const Placement& placement) const {
    if (isMorphed_[placement.node] && !placement.primitive->targets.empty()) return true;
    if (!placement.skin) return isMoved(placement.node);
    return std::ranges::any_of(placement.skin->joints, [&](size_t joint) { return isMoved(joint); });
  }

  // So that they can be sorted.
  void addEachInstance(const Placement& placement) {
    for (const glm::dmat4& instance : placement.instances) {
      const Placement single{placement.primitive, placement.node, placement.skin, {instance}};
      addPart(single);
      mesh_.parts.back().centre = centreOf(single, *mesh_.parts.back().geometry.attributes.at("a_position").data);
    }
  }

  [[nodiscard]] Transform centreOf(const Placement& placement, const std::string& startPositions) const {
    const bool followsNode = !placement.skin && isMoved(placement.node);
    Box box;
    for (const glm::vec3& position :
         followsNode ? std::span(placement.primitive->positions) : positionsIn(startPositions))
      box.add(followsNode ? placement.instances.front() * glm::dvec4(position, 1) : glm::dvec4(position, 1));
    const Transform toCentre = translationBy((box.lowest + box.highest) / 2.0);
    return followsNode ? chained(toCentre, transformOfNode(mesh_, placement.node)) : toCentre;
  }

  void addPart(const Placement& placement) {
    const MeshPrimitive& primitive = *placement.primitive;
    const bool isMoving = moves(placement);
    const PosedVertices posed = posedVertices(placement, start_, isMoving);
    if (isMoving) {
      moving_.push_back({placement, posed});
    } else {
      mesh_.extent.push_back(posed.positions);
    }
    const glm::dmat3 linear(start_.matrices[placement.node] * placement.instances.front());
    MeshPart& part = mesh_.parts.emplace_back();
    part.material = &materialOf(placement);
    part.nodeScale = std::cbrt(std::abs(glm::determinant(linear)));
    part.geometry.primitive = primitive.kind;
    part.geometry.count = static_cast<int>(primitive.cornerCount() * placement.instances.size());
    auto& attributes = part.geometry.attributes;
    attributes["a_position"] = floatAttribute(posed.positions, 3);
    if (posed.normals) attributes["a_normal"] = floatAttribute(posed.normals, 3);
    if (posed.tangents && mesh_.isPhysical) attributes["glshot_tangent"] = floatAttribute(posed.tangents, 4);
    if (posed.indices) part.geometry.indices = {posed.indices};
    addMaps(placement, part);
    attributes["a_color"] = colorsOf(placement, part);
    for (auto& [name, attribute] : attributes) attribute.where = file_;
  }

  // Maps that agree in their coordinates share an attribute. One whose coordinates the part lacks is left out.
  void addMaps(const Placement& placement, MeshPart& part) {
    std::vector<std::pair<const TextureMap*, std::string>> added;
    const auto coordinatesFor = [&](const TextureMap& map, bool isBase) -> std::optional<std::string> {
      for (const auto& [other, name] : added) {
        if (other->coordinateSet == map.coordinateSet && other->transform == map.transform) return name;
      }
      const auto set = placement.primitive->coordinates.find(map.coordinateSet);
      if (set == placement.primitive->coordinates.end()) return std::nullopt;
      const std::string name = isBase ? "a_texcoord" : fmt::format("glshot_texcoord{}", added.size());
      part.geometry.attributes[name] =
          attributeOf(set->second, placement, [&](glm::vec2 point) { return map.transform * glm::vec3(point, 1); });
      return added.emplace_back(&map, name).second;
    };
    const auto addMap = [&](std::string_view name, bool isColor) {
      const auto map = part.material->maps.find(name);
      if (map == part.material->maps.end()) return;
      if (const std::optional<std::string> coordinates = coordinatesFor(map->second, name == kBaseColorMap))
        part.maps[name] = {bindingOf(map->second, isColor, *part.material), *coordinates, map->second.amount};
    };
    static const TextureMap kUntransformed;
    addMap(kBaseColorMap, true);
    if (added.empty()) coordinatesFor(kUntransformed, true);  // for a texture that the scene gives
    if (!mesh_.isPhysical || part.material->isUnlit) return;
    for (const MapKind& kind : kMaps) addMap(kind.name, kind.isColor);
  }

  std::shared_ptr<const TextureBinding> bindingOf(const TextureMap& map, bool isColor, const Material& material) {
    if (const Error* missing = std::get_if<Error>(&map.image)) throw Error(*missing);
    const SharedFile& image = std::get<SharedFile>(map.image);
    TextureSource wanted{.files = {image}, .srgb = isColor && mesh_.isPhysical};
    const bool hidesAlpha = !mesh_.isPhysical && material.alphaMode == AlphaMode::Opaque;
    if (mesh_.isPhysical || hidesAlpha) wanted.format = {hidesAlpha ? Channels::Rgb : Channels::Rgba, Storage::Unorm8};
    std::shared_ptr<const TextureSource>& source = sources_[{image.get(), wanted.srgb, hidesAlpha}];
    if (!source) source = std::make_shared<TextureSource>(std::move(wanted));
    return std::make_shared<TextureBinding>(TextureBinding{.source = source, .sampling = map.sampling, .where = file_});
  }

  [[nodiscard]] Attribute colorsOf(const Placement& placement, const MeshPart& part) const {
    const std::vector<glm::vec4>& own = placement.primitive->colors;
    const bool isBare = own.empty() && !part.maps.contains(kBaseColorMap) && !(mesh_.isPhysical && model_.isGltf);
    const Color base = part.material->color.value_or(isBare ? kLightGrey : kWhite);
    const auto colorOf = [&](const glm::vec4& vertex) {
      glm::vec4 color = glm::dvec4(base[0], base[1], base[2], base[3]) * glm::dvec4(vertex);
      if (part.material->alphaMode == AlphaMode::Opaque) color.a = 1;
      for (int channel = 0; channel < 3 && mesh_.isPhysical && !model_.isGltf; ++channel)
        color[channel] = linearOfSrgb(color[channel]);
      return color;
    };
    if (!own.empty()) return attributeOf(own, placement, colorOf);
    const glm::vec4 color = colorOf(glm::vec4(1));
    return {.constant = Value{Animated::constant({color.r, color.g, color.b, color.a})}};
  }

  // At even times. A large model gives only some of its vertices each time, and others the next.
  [[nodiscard]] SharedBytes positionsThroughClip() const {
    constexpr size_t kTimes = 97;
    constexpr size_t kMostPositions = 200'000;
    constexpr size_t kFewestOfPart = 8;
    size_t vertices = 0;
    for (const MovingMesh::Part& part : moving_) vertices += positionsIn(*part.atStart.positions).size();
    const size_t step = vertices * kTimes / kMostPositions + 1;
    std::vector<glm::vec3> positions;
    for (size_t time = 0; time <= kTimes; ++time) {
      // The last lies just before the clip starts again.
      const Pose pose = poseAt(mesh_.rig, mesh_.rig.clip.seconds * std::min(1.0 * time / kTimes, 1 - 1e-6));
      for (const MovingMesh::Part& part : moving_) {
        const size_t ownStep =
            time == 0 ? 1 : std::min(step, part.placement.primitive->positions.size() / kFewestOfPart + 1);
        addPosedPositions(part.placement, pose, time % ownStep, ownStep, positions);
      }
    }
    return sharedBytesOf(positions);
  }

  const Model& model_;
  const Location& file_;
  Mesh mesh_;
  Pose start_;
  std::vector<bool> isMoved_;  // by node: a track of its own changes it
  std::vector<bool> isMorphed_;
  std::vector<MovingMesh::Part> moving_;
  std::map<std::tuple<const DeferredFile*, bool, bool>, std::shared_ptr<const TextureSource>> sources_;
};

}  // namespace

Mesh meshOf(const Model& model, const MeshOptions& options, const Location& file) {
  return MeshBuilder(model, options, file).build();
}

bool coversNothing(const Mesh& mesh) {
  return !mesh.moving && std::ranges::all_of(mesh.parts, [](const MeshPart& part) {
    return part.geometry.primitive == Primitive::Triangles && !hasArea(part.geometry);
  });
}

Transform transformOfNode(const Mesh& mesh, size_t node) {
  return {{{.kind = TransformStep::Kind::Node, .rig = std::make_shared<Rig>(chainOf(mesh.rig, node))}}};
}

Box boxOf(const Model& model) {
  Rig rig{model.nodes};
  rig.origin = originOf(model, rig);
  const Pose pose = poseAt(rig, 0);
  Box box;
  for (const Placement& placement : model.placements) {
    std::vector<glm::vec3> positions;
    addPosedPositions(placement, pose, 0, 1, positions);
    for (const glm::vec3& position : positions) box.add(rig.origin + glm::dvec3(position));
  }
  return box;
}

}  // namespace glshot
