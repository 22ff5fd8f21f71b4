#pragma once

#include <map>
#include <memory>

#include "load/read/fit.h"
#include "load/read/scene_builder.h"

namespace glshot {

// A draw's `camera`. The camera that it stands for is finished only once all that it looks at has been read.
struct CameraKey {
  std::shared_ptr<Camera> camera;  // null: positions are clip coordinates
  const Json* fileCamera = nullptr;
  // Planes that are not given widen to hold the meshes that the camera looks at.
  bool widensNear = false;
  bool widensFar = false;
  DepthRange meshDepths;

  [[nodiscard]] bool isFitted() const { return camera && camera->fit; }
};

// The cameras of one pass.
class PassCameras {
 public:
  // A fitted camera is the pass's own, so that it holds the pass's draws and no others.
  std::shared_ptr<const Camera> use(const CameraKey& key);
  void addToFit(const Bounds& bounds) { fitted_.push_back(bounds); }

  // Aims the fitted ones, and checks the others at the scene's first frame.
  void finish(SceneBuilder& builder);

 private:
  std::map<const CameraKey*, std::shared_ptr<Camera>> cameras_;
  std::vector<const CameraKey*> keys_;  // in the order of their first use
  std::vector<Bounds> fitted_;
};

struct PlacedMesh;

class CameraReader {
 public:
  explicit CameraReader(ErrorList& mistakes) : mistakes_(mistakes) {}

  // Null is "fit", as a mesh has by default.
  CameraKey& key(const Json* value);

 private:
  CameraKey read(const Json* value);

  using Lens =
      std::tuple<Animated, Animated, Animated, Animated, Animated, Animated, std::optional<Animated>, bool, bool>;

  ErrorList& mistakes_;
  Memo<const Json*, std::shared_ptr<CameraKey>> keys_;
  // A camera that is written twice is still one, so that both draws get the same planes and their depths agree.
  std::map<Lens, std::shared_ptr<CameraKey>, std::less<>> byLens_;
};

// Makes a camera that is not fitted hold a mesh.
void lookAtMesh(CameraKey& key, const PlacedMesh& mesh);

}  // namespace glshot
