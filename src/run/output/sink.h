#pragma once

#include <functional>
#include <memory>
#include <string>

#include "render/engine.h"
#include "run/plan/job.h"
#include "run/plan/options.h"

// Where drawn frames go. Commands differ only in their sink and their reporters.
namespace glshot {

// Outlives the sink that is made from it.
struct SinkContext {
  const RunOptions& options;
  const Job& job;
  // Its ranges are this worker's share: other shards or workers may draw the rest of Scene::timeline.
  const VariantPlan& variant;
  const Scene& scene;
  Engine& engine;              // for driver(), in the sink's constructor
  std::function<void()> beat;  // for each frame that the sink draws itself, since --timeout counts frames
};

// One frame on its way through a sink.
struct Delivery {
  Frame frame;
  int threads = 1;      // that this frame may use: more than one only for a lone picture
  std::string encoded;  // for the sink to carry from process() to commit()
  PictureResult result;
};

// Lives in a worker, for one share of one variant. An Error from any call ends that share and is reported for the job.
class Sink {
 public:
  virtual ~Sink() = default;

  // `request` starts as the whole share. Drops the frames that need not be drawn, and says what to read back.
  // Returns the results of dropped frames that have one.
  virtual std::vector<PictureResult> prepare(RenderRequest& request) = 0;

  // Called on several threads at once. Fills in the result, whose sizeIndex and frame are set.
  virtual void process(Delivery& delivery) = 0;

  // Called after process(), one at a time, in the order of drawing.
  virtual void commit(Delivery& /*delivery*/) {}

  // Whether a frame of the share is checked by --sanitize and its like, be it drawn for this sink or not.
  [[nodiscard]] virtual bool concerns(size_t /*sizeIndex*/, int /*frame*/) const { return true; }

  // Whether a report shows each finding on the first picture that has it.
  [[nodiscard]] virtual bool showsFindings() const { return false; }
  virtual void showFinding(const JobFinding& /*finding*/, const Image& /*picture*/) {}
};

using SinkFactory = std::function<std::unique_ptr<Sink>(const SinkContext&)>;

// The sink of render and batch: image files, a stream or videos, as the job's destination says.
std::unique_ptr<Sink> makeOutputSink(const SinkContext& context);

}  // namespace glshot
