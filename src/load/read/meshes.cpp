#include "load/read/meshes.h"

#include "base/limits.h"
#include "scene/motion.h"

namespace glshot {
namespace {

// One turn in as many frames as the run has, so that the frame after its last would equal its first.
Transform turnAbout(const glm::dvec3& centre, const Timeline& timeline) {
  const Animated degrees{
      {{timeline.secondsAt(0), {0}}, {timeline.secondsAt(timeline.frames), {360}}}, Ease::Linear, true};
  const Transform turn{{{TransformStep::Kind::Rotate, degrees, Animated::constant({0, 1, 0})}}};
  return chained(chained(translationBy(-centre), turn), translationBy(centre));
}

Model loadWithinLimits(SceneBuilder& builder, const Json& path) {
  Model model = loadModel(readPath(path), path.where(), builder.files, builder.scene.warnings);
  if (model.lights.size() <= limits::kMeshLights) return model;
  builder.scene.warnings.push_back(warning(Location::ofFile(readPath(path)), "only the first {} of its {} lights shine",
                                           limits::kMeshLights, model.lights.size()));
  model.lights.resize(limits::kMeshLights);
  return model;
}

}  // namespace

const Model& loadedModel(SceneBuilder& builder, const Json& path) {
  return *builder.models.get(readPath(path), [&] { return std::make_shared<Model>(loadWithinLimits(builder, path)); });
}

const MeshKeys& MeshReader::keys(const Settings& settings) {
  return keys_.get(settings.findEach(keys::kMesh), [&] { return readMeshKeys(builder_, settings); });
}

MeshReader::PosedMesh MeshReader::pose(const Model& model, const MeshOptions& options, const Path& file) {
  Mesh mesh = meshOf(model, options, Location::ofFile(file));
  if (mesh.moving) builder_.scene.movingMeshes.push_back(mesh.moving);
  const Bounds bounds = boundsOf(mesh.extent);
  if (!std::isfinite(glm::length(bounds.centre) + bounds.radius))
    throw badInput(Location::ofFile(file), "its nodes take the mesh further than a float can hold");
  if (bounds.radius == 0 && mesh.cloudPoints == 0)
    throw badInput(Location::ofFile(file), "the mesh holds nothing to draw: all its vertices lie at one point");
  return {std::move(mesh), bounds};
}

PlacedMesh MeshReader::place(const PosedMesh& posed, const MeshKeys& keys, const Transform* own) const {
  PlacedMesh placed{&posed.mesh};
  if (posed.mesh.rig.origin != glm::dvec3(0)) placed.standing = translationBy(posed.mesh.rig.origin);
  if (keys.isZUp)
    placed.standing.steps.push_back(
        {TransformStep::Kind::Rotate, Animated::constant({-90}), Animated::constant({1, 0, 0})});
  Transform transform = own != nullptr ? chained(placed.standing, *own) : placed.standing;
  placed.bounds = sweep(posed.bounds, transform);
  placed.isMirrored = glm::determinant(glm::dmat3(matrixAt(transform, 0))) < 0;
  if (keys.turntable) {
    transform = chained(std::move(transform), turnAbout(placed.bounds.centre, builder_.scene.timeline));
    placed.bounds.halfSides = glm::dmat3(placed.bounds.radius);
  }
  if (!transform.steps.empty()) placed.transform = std::make_shared<Transform>(std::move(transform));
  return placed;
}

const PlacedMesh& MeshReader::placed(const Settings& settings, bool isPlain, const Transform* own) {
  const MeshKeys& given = keys(settings);
  const Json& path = *settings.find("mesh");
  const Path file = readPath(path);
  const Model& model = loadedModel(builder_, path);
  const MeshOptions options{
      clips_.get({given.animation, &model}, [&] { return readClipChoice(given.animation, model); }),
      !isPlain && (model.isGltf || given.hasEnvironment)};
  const PosedMesh& posed = meshes_.get({&model, options}, [&] { return pose(model, options, file); });
  // The user's shader may spread such triangles out, and their corners show as points.
  if (!isPlain && settings.find("primitive") == nullptr && coversNothing(posed.mesh))
    throw badInput(Location::ofFile(file), "the mesh holds nothing to draw: none of its triangles has any area");
  return placed_.get({&posed.mesh, &given, own}, [&] {
    PlacedMesh placed = place(posed, given, own);
    placed.isFittedWhole = options.isPhysical || posed.mesh.moving || given.turntable;
    if (!options.isPhysical) return placed;
    placed.shading = &shadings_.get({&posed.mesh, &given},
                                    [&] { return PhysicalShading(posed.mesh, given.look, Location::ofFile(file)); });
    return placed;
  });
}

void addPartState(const Settings& settings, const PlacedMesh& placed, const MeshPart& part, Draw& draw) {
  const bool blends = part.material->alphaMode == AlphaMode::Blend && settings.find("blend") == nullptr;
  if (blends) draw.state.blend = words::kAlphaBlend;
  // Single triangles are not sorted, so one that wrote its depth would hide those behind it.
  if (settings.find("depth") == nullptr) draw.state.depth = Depth{.write = !blends};
  if (placed.shading == nullptr) return;
  if (blends) draw.sortPoint = std::make_shared<Transform>(part.centre);
  if (!part.material->isDoubleSided && settings.find("cull") == nullptr) draw.state.cull = Cull::Back;
  if (placed.isMirrored && settings.find("frontFace") == nullptr) draw.state.frontFace = FrontFace::Clockwise;
}

void addPlainInputs(const PlacedMesh& placed, const MeshPart& part, const GivenShaders& given,
                    const SharedBinding& white, Draw& draw) {
  const auto base = part.maps.find(kBaseColorMap);
  const SharedBinding& map = base != part.maps.end() ? base->second.binding : white;
  if (map != white || given.fragment) draw.textures.try_emplace("u_tex0", map);
  if (given.fragment && part.material->alphaMode == AlphaMode::Mask) {
    draw.textures[std::string(kMaskTexture)] = map;
    draw.uniforms[std::string(kMaskCutoff)] = constantValue({part.material->alphaCutoff});
  }
  if (given.vertex || given.fragment || placed.mesh->rig.origin == glm::dvec3(0)) return;
  // The built-in shader uses positions only to see which way a surface faces, which floats cannot tell far away.
  Transform turn = *placed.transform;
  std::erase_if(turn.steps, [](const TransformStep& step) { return step.kind == TransformStep::Kind::Translate; });
  draw.uniforms.try_emplace("u_modelMatrix", std::make_shared<Value>(Value{std::move(turn)}));
}

void addPlainAttributes(const MeshPart& part, const ShaderSource& vertex, Geometry& geometry) {
  static const Attribute kZeros{.constant = Value{Animated::constant({0})}};
  // A shader written for any mesh may read what this part lacks.
  for (const char* name : {"a_normal", "a_texcoord"}) {
    if (findDeclared(vertex.facts.inputs, name) != nullptr) geometry.attributes.try_emplace(name, kZeros);
  }
  if (part.material->alphaMode != AlphaMode::Mask) return;
  const std::map<std::string, Attribute>& own = part.geometry.attributes;
  geometry.attributes[std::string(kMaskColor)] = own.at("a_color");
  geometry.attributes[std::string(kMaskCoordinates)] = own.contains("a_texcoord") ? own.at("a_texcoord") : kZeros;
}

void addPointSize(const MeshKeys& keys, const PlacedMesh* placed, double pixelScale, Draw& draw) {
  // As far apart as the points of an evenly scanned surface lie, but a few points stay dots.
  constexpr double kLargestShare = 1.0 / 64;
  const size_t points = placed != nullptr && !keys.pointSize ? placed->mesh->cloudPoints : 0;
  const double share = points == 0 ? 0 : std::min(kLargestShare, 1 / std::sqrt(points));
  const double pixels = keys.pointSize ? std::max(*keys.pointSize * pixelScale, 1.0) : 1;
  draw.uniforms["glshot_pointSize"] = constantValue({pixels, share});
  draw.uniforms["glshot_resolution"] = std::make_shared<Value>(Value{BuiltInValue{BuiltIn::Resolution}});
}

}  // namespace glshot
