#include "load/read/cameras.h"

#include <algorithm>

#include "load/read/animation.h"
#include "load/read/mesh_keys.h"
#include "load/read/meshes.h"
#include "scene/motion.h"

namespace glshot {
namespace {

constexpr std::string_view kCameraForms = R"("fit", false or an object, such as {"eye": [0, 0, 3]})";

void placeFileCamera(CameraKey& key, const PlacedMesh& placed) {
  const std::vector<ModelCamera>& cameras = placed.mesh->model->cameras;
  const ModelCamera& given = cameras[readChoice(*key.fileCamera, namesOf(cameras), "camera")];
  Camera& camera = *key.camera;
  camera.mount = given.node ? chained(transformOfNode(*placed.mesh, *given.node), placed.standing) : Transform{};
  camera.fov = Animated::constant({given.fov});
  if (given.orthoHeight) camera.ortho = Animated::constant({*given.orthoHeight});
  camera.leastAspect = given.aspect;
  camera.near = Animated::constant({given.near});
  camera.far = Animated::constant({given.far.value_or(2 * given.near)});
  key.widensFar = !given.far;
}

// For a perspective camera.
double nearHolding(const DepthRange& depths, double far) {
  constexpr double kWidestRatio = 1000;  // of far to near, as by default: beyond it, depths start to run together
  const double usual = Camera{}.near.at(0).front();
  if (depths.nearest >= usual) return std::clamp(far / kWidestRatio, usual, std::max(usual, depths.nearest / 2));
  // From inside a mesh's bounds, nothing tells how near its surface comes.
  const double span = depths.farthest - depths.nearest;
  return std::min(usual, depths.nearest > 0 ? std::max(depths.nearest / 2, span / kWidestRatio) : span / 20);
}

}  // namespace

std::shared_ptr<const Camera> PassCameras::use(const CameraKey& key) {
  if (!key.camera) return nullptr;
  const auto [entry, isNew] = cameras_.try_emplace(&key, key.camera);
  if (isNew) keys_.push_back(&key);
  if (isNew && key.isFitted()) entry->second = std::make_shared<Camera>(*key.camera);
  return entry->second;
}

void PassCameras::finish(SceneBuilder& builder) {
  const Timeline& timeline = builder.scene.timeline;
  const Sphere sphere = fitted_.empty() ? Sphere{} : enclose(fitted_);
  for (const CameraKey* key : keys_) {
    Camera& camera = *cameras_.at(key);
    if (camera.fit) camera.fit->sphere = sphere;
    attempt(builder.mistakes, [&] {
      if (key->fileCamera == nullptr || camera.mount) {
        matricesAt(camera, 1, timeline.secondsAt(timeline.firstFrame));
      } else if (builder.mistakes.empty()) {
        throw badInput(key->fileCamera->keyWhere(), R"(a camera from a "file" needs a "mesh" in its pass)");
      }
    });
  }
}

CameraKey CameraReader::read(const Json* value) {
  if (value != nullptr && value->isFalse()) return {};
  if (value == nullptr || (value->isString() && plainSpelling(value->text) == "fit"))
    return {std::make_shared<Camera>(Camera{.fit = Fit{}})};
  if (!value->isObject()) throw wrongValue(*value, kCameraForms);
  const auto camera = std::make_shared<Camera>(readCamera(*value, mistakes_));
  const bool hasEye = value->find("eye") != nullptr;
  return {camera, value->find("file"), hasEye && value->find("near") == nullptr,
          hasEye && value->find("far") == nullptr};
}

CameraKey& CameraReader::key(const Json* value) {
  return *keys_.get(value, [&] {
    auto key = std::make_shared<CameraKey>(read(value));
    if (!key->widensNear && !key->widensFar) return key;
    const Camera& camera = *key->camera;
    const Lens lens(camera.eye, camera.target, camera.up, camera.fov, camera.near, camera.far, camera.ortho,
                    key->widensNear, key->widensFar);
    return byLens_.try_emplace(lens, key).first->second;
  });
}

void lookAtMesh(CameraKey& key, const PlacedMesh& mesh) {
  Camera& camera = *key.camera;
  if (key.fileCamera != nullptr && !camera.mount) placeFileCamera(key, mesh);
  if (!key.widensNear && !key.widensFar) return;
  DepthRange& depths = key.meshDepths;
  addDepths(mesh.bounds, camera, depths);
  const double slack = 0.01 * (depths.farthest - depths.nearest) + 0.01 * std::abs(depths.farthest);
  if (key.widensFar && depths.farthest >= camera.far.at(0).front())
    camera.far = Animated::constant({depths.farthest + slack});
  if (!key.widensNear || depths.farthest <= 0) return;
  if (!camera.ortho) {
    camera.near = Animated::constant({nearHolding(depths, key.widensFar ? camera.far.at(0).front() : 0)});
  } else if (depths.nearest <= camera.near.at(0).front()) {
    camera.near = Animated::constant({depths.nearest - slack});
  }
}

}  // namespace glshot
