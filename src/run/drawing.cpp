#include "run/drawing.h"

#include <algorithm>
#include <memory>

#include "run/plan/shares.h"

namespace glshot {

Drawing::Drawing(const PlannedJob& planned, bool isAlone, Pool& pool, Reporting& reporting) : planned_(planned) {
  for (const VariantPlan& variant : planned.plan.variants) {
    for (VariantPlan& piece : splitVariant(variant, planned.job.destination, pool.mostWorkers(), isAlone)) {
      task(std::move(piece), pool, reporting);
    }
  }
}

void Drawing::task(VariantPlan piece, Pool& pool, Reporting& reporting) {
  const Place place{piece.index, piecesLeft_++, 0};
  const std::string variantName = piece.suffix.empty() ? "" : planned_.job.name + piece.suffix;
  const auto framesLeft = std::make_shared<int64_t>(countFrames(piece));
  reporting.expect(*framesLeft);
  const auto pictureDone = [this, framesLeft, &reporting](const VariantPlan& variant, PictureResult picture) {
    add(variant, std::move(picture));
    --*framesLeft;
    reporting.advance(1);
  };
  const auto ended = [this, framesLeft, &reporting, place, variantName](TaskEnd end) {
    for (Failure& failure : end.plan.failures) failures_[place] = {std::move(failure), variantName};
    seconds_ += end.seconds;
    --piecesLeft_;
    reporting.advance(*framesLeft);
  };
  pool.draw({&planned_.job, std::move(piece), pictureDone, ended});
}

void Drawing::add(const VariantPlan& variant, PictureResult picture) {
  const Place place{variant.index, picture.sizeIndex, picture.frame};
  if (picture.verdict) verdicts_[place] = std::move(*picture.verdict);
  if (!picture.warning.empty()) warnings_.try_emplace({variant.index, 0, 0}, std::move(picture.warning));
  kept_ += picture.wasKept ? 1 : 0;
  if (!picture.isOutput) return;
  auto earlier = outputs_.extract(place);
  OutputRun run =
      earlier ? std::move(earlier.mapped()) : OutputRun{variant.sizes[picture.sizeIndex].path, {picture.frame}};
  ++run.frames.count;
  outputs_[{variant.index, picture.sizeIndex, picture.frame + 1}] = std::move(run);
}

JobResult Drawing::takeResult() {
  JobResult result{.job = planned_.job, .failures = planned_.plan.failures, .kept = kept_, .seconds = seconds_};
  for (auto& [place, failure] : failures_) addFailure(result.failures, std::move(failure.first), failure.second);
  for (auto& [place, warning] : warnings_) result.warnings.push_back(std::move(warning));
  for (auto& [place, run] : outputs_) result.outputs.push_back(std::move(run));
  for (auto& [place, verdict] : verdicts_) result.verdicts.push_back(std::move(verdict));
  return result;
}

}  // namespace glshot
