#pragma once

#include <optional>
#include <vector>

#include "render/resources/context.h"
#include "render/resources/shared_objects.h"
#include "render/surfaces/surface.h"

namespace glshot {

// When and where a draw happens.
struct Moment {
  int frame = 0;
  double seconds = 0;
  int face = 0;
  Rect tile;               // of the output
  bool isObserved = true;  // else what inspected programs do is another frame's or another worker's to report
};

// All that one scene draws on at one size: surfaces and writable buffers.
class Workspace {
 public:
  // The last two are those of the RenderRequest.
  Workspace(Context& context, SharedObjects& shared, const Scene& scene, Size size, const std::string& fromTarget,
            SampleType type);

  // Returns to how things are before frame 0.
  void reset();

  [[nodiscard]] std::vector<Surface*> surfacesOf(const Pass& pass);
  // The whole output's, even when it is drawn in tiles.
  [[nodiscard]] Size sizeOf(const Pass& pass) const;
  [[nodiscard]] bool isTiled(const Pass& pass) const { return tiles.size() > 1 && drawsOnOutput(pass); }
  [[nodiscard]] bool isPremultiplied(const Pass& pass) const { return premultipliedOutput && drawsOnOutput(pass); }
  // Whether it draws on floats that stand in for normalised integers, and so must be kept between 0 and 1.
  [[nodiscard]] bool needsClamping(const Pass& pass) const { return floatsStandIn_ && drawsOnOutput(pass); }
  [[nodiscard]] Surface& output() { return surfaces.back(); }

  Context& context;
  SharedObjects& shared;
  const Scene& scene;
  const Size size;
  const bool premultipliedOutput;
  const size_t shown;  // the surface that pictures come from
  const bool showsDepth;
  std::vector<Rect> tiles;
  std::vector<Surface> surfaces;  // the targets, then the output
  std::vector<gl::Buffer> buffers;

 private:
  static bool drawsOnOutput(const Pass& pass) { return pass.targets.empty() && !pass.dispatch; }
  [[nodiscard]] std::vector<SurfaceSpec> planSurfaces(SampleType outputType) const;
  void makeSurfaces(SampleType outputType);

  bool floatsStandIn_ = false;
};

}  // namespace glshot
