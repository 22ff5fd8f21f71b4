#pragma once

#include "run/output/sink.h"

namespace glshot {

// Draws a share of a scene a second time, with shaders that report what they do. The pictures that are kept come from
// the plain drawing, so no check can change a pixel.
class Inspector {
 public:
  Inspector(const SinkContext& context, Sink& sink, Inspected& result)
      : context_(context), sink_(sink), result_(result) {}

  // For --sanitize, --coverage and assert. Draws nothing where there is none of them.
  void inspect(const RenderRequest& share);

  // For warnings of pictures that become goldens. Gives up in silence.
  void inspectGoldens(const RenderRequest& goldens);

  // The scene itself, unless it has a loop that only the checked shaders ever leave.
  [[nodiscard]] const Scene& sceneToDraw() const { return leavingLoops_ ? *leavingLoops_ : context_.scene; }

 private:
  [[nodiscard]] FindingKinds allowedKinds() const;
  std::vector<JobFinding> find(const Inspection& inspection, RenderRequest request);
  void gather(Frame& frame, bool showsPictures, FindingSet& findings);

  const SinkContext& context_;
  Sink& sink_;
  Inspected& result_;
  std::optional<Scene> leavingLoops_;
};

// `scene` is the context's, with inspected programs.
void drawInspected(const SinkContext& context, const Scene& scene, RenderRequest request,
                   const std::function<void(Frame&)>& observe);

}  // namespace glshot
