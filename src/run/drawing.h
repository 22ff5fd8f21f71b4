#pragma once

#include <map>
#include <tuple>

#include "run/report/reporter.h"
#include "run/workers/pool.h"

namespace glshot {

// One job from the end of its planning to its result, however many workers draw it and in whatever order.
class Drawing {
 public:
  // Queues every variant in `pool`. `planned` must stay in place. `isAlone`: the run has no other variant.
  Drawing(const PlannedJob& planned, bool isAlone, Pool& pool, Reporting& reporting);
  Drawing(const Drawing&) = delete;
  Drawing& operator=(const Drawing&) = delete;

  [[nodiscard]] bool isOf(const PlannedJob& planned) const { return &planned == &planned_; }
  [[nodiscard]] bool isFinished() const { return piecesLeft_ == 0; }
  JobResult takeResult();

 private:
  using Position = std::tuple<size_t, size_t, int>;  // variant, size and frame

  void enqueue(VariantPlan piece, Pool& pool, Reporting& reporting);
  void add(const VariantPlan& variant, PictureResult picture);

  const PlannedJob& planned_;
  size_t piecesLeft_ = 0;
  std::map<Position, OutputRun> outputs_;  // by the frame that would continue each
  std::map<Position, Verdict> verdicts_;
  std::map<Position, Diagnostics> warnings_;
  std::map<Position, std::pair<Diagnostics, std::string>> errors_;  // with the variant's name
  FindingSet findings_;
  FindingSet goldenFindings_;
  Inspected inspected_;
  size_t kept_ = 0;
  double seconds_ = 0;
};

}  // namespace glshot
