#pragma once

#include <vector>

#include "render/draw/prepared_draw.h"
#include "render/output/cover_passes.h"

namespace glshot {

class PreparedPass {
 public:
  // Adds its draws' mistakes to `errors`, and must then not be run.
  PreparedPass(Workspace& workspace, const Pass& pass, DrawObjects& objects, ErrorList& errors);

  void run(Moment moment);

 private:
  void checkLimits() const;
  void prepareSampledPlanes(bool clears);
  void bindFace(int face, bool clears);
  void runDraws(const Moment& moment);

  Workspace* workspace_;
  const Pass* pass_;
  std::vector<Surface*> surfaces_;
  std::vector<int> faces_;
  bool overwritesColor_;
  gl::Framebuffer framebuffer_ = gl::Framebuffer::create();
  std::vector<PreparedDraw> draws_;
  std::optional<RangeClamp> clamp_;
  std::optional<AlphaSwitch> alphaSwitch_;  // where a draw needs straight colour
  std::map<Attachment*, bool> sampled_;     // to whether the pass also draws on its surface
};

}  // namespace glshot
