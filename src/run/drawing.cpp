#include "run/drawing.h"

#include <algorithm>
#include <memory>

#include "run/plan/shares.h"

namespace glshot {

Drawing::Drawing(const PlannedJob& planned, bool isAlone, Pool& pool, Reporting& reporting) : planned_(planned) {
  for (const VariantPlan& variant : planned.plan.variants) {
    for (VariantPlan& piece : splitVariant(variant, planned.job.destination, pool.mostWorkers(), isAlone)) {
      enqueue(std::move(piece), pool, reporting);
    }
  }
}

void Drawing::enqueue(VariantPlan piece, Pool& pool, Reporting& reporting) {
  const Position position{piece.index, piecesLeft_++, 0};
  const std::string variantName = piece.suffix.empty() ? "" : planned_.job.name + piece.suffix;
  const auto framesLeft = std::make_shared<int64_t>(countFrames(piece));
  reporting.expect(*framesLeft);
  const auto pictureDone = [this, framesLeft, &reporting](const VariantPlan& variant, PictureResult picture) {
    add(variant, std::move(picture));
    --*framesLeft;
    reporting.advance(1);
  };
  const auto ended = [this, framesLeft, &reporting, position, variantName](TaskEnd end) {
    if (!end.plan.errors.empty()) errors_[position] = {std::move(end.plan.errors), variantName};
    if (!end.plan.warnings.empty()) warnings_.try_emplace({std::get<0>(position), 0, 1}, std::move(end.plan.warnings));
    for (const JobFinding& found : end.inspected.findings) findings_.add(found);
    for (const JobFinding& found : end.inspected.warnings) goldenFindings_.add(found);
    inspected_.isSanitized |= end.inspected.isSanitized;
    inspected_.coverage.add(end.inspected.coverage);
    seconds_ += end.seconds;
    --piecesLeft_;
    reporting.advance(*framesLeft);
  };
  pool.draw({&planned_.job, std::move(piece), pictureDone, ended});
}

void Drawing::add(const VariantPlan& variant, PictureResult picture) {
  const Position position{variant.index, picture.sizeIndex, picture.frame};
  if (picture.verdict) verdicts_[position] = std::move(*picture.verdict);
  if (!picture.warnings.empty()) warnings_.try_emplace({variant.index, 0, 0}, std::move(picture.warnings));
  kept_ += picture.wasKept ? 1 : 0;
  if (!picture.isOutput) return;
  auto earlier = outputs_.extract(position);
  OutputRun run =
      earlier ? std::move(earlier.mapped()) : OutputRun{variant.sizes[picture.sizeIndex].path, {picture.frame}};
  ++run.frames.count;
  outputs_[{variant.index, picture.sizeIndex, picture.frame + 1}] = std::move(run);
}

JobResult Drawing::takeResult() {
  DistinctDiagnostics errors;
  DistinctDiagnostics warnings;
  errors.add(planned_.plan.errors);
  warnings.add(planned_.plan.warnings);
  for (const auto& [position, found] : errors_) errors.add(found.first, found.second);
  for (const auto& [position, found] : warnings_) warnings.add(found);
  if (errors.all().empty()) warnings.add(planned_.plan.idleKeys);
  for (const JobFinding& found : goldenFindings_.all()) warnings.add({found.asWarning()});
  inspected_.findings = findings_.all();
  JobResult result{.job = planned_.job,
                   .errors = errors.all(),
                   .warnings = warnings.all(),
                   .kept = kept_,
                   .seconds = seconds_,
                   .inspected = std::move(inspected_)};
  for (auto& [position, run] : outputs_) result.outputs.push_back(std::move(run));
  for (auto& [position, verdict] : verdicts_) result.verdicts.push_back(std::move(verdict));
  return result;
}

}  // namespace glshot
