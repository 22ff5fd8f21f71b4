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

}  // namespace

const MeshKeys& MeshReader::keys(const Settings& settings) {
  return keys_.get(settings.findEach(keys::kMesh), [&] { return readMeshKeys(builder_, settings); });
}

Model MeshReader::load(const Json& path) {
  Model model = loadModel(readPath(path), path.where(), builder_.files, builder_.scene.warnings);
  if (model.lights.size() <= limits::kMeshLights) return model;
  builder_.scene.warnings.push_back(warning(Location::ofFile(readPath(path)),
                                            "only the first {} of its {} lights shine", limits::kMeshLights,
                                            model.lights.size()));
  model.lights.resize(limits::kMeshLights);
  return model;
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
  PlacedMesh placed{.mesh = &posed.mesh, .turns = keys.turntable};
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
  const Model& model = models_.get(file, [&] { return load(path); });
  const MeshOptions options{
      clips_.get({given.animation, &model}, [&] { return readClipChoice(given.animation, model); }),
      !isPlain && (model.isGltf || given.hasEnvironment)};
  const PosedMesh& posed = meshes_.get({&model, options}, [&] { return pose(model, options, file); });
  return placed_.get({&posed.mesh, &given, own}, [&] {
    PlacedMesh placed = place(posed, given, own);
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

}  // namespace glshot
