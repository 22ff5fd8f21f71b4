#include "run/workers/inspector.h"

#include <algorithm>

#include "scene/inspected.h"

namespace glshot {
namespace {

bool isNan(const Finding& finding) { return finding.kind == FindingKind::Nan; }

// A file that several shaders reach by different paths is one file.
Coverage byRealPath(const Coverage& coverage) {
  Coverage merged;
  for (const auto& [name, counts] : coverage.files) {
    std::error_code ignored;
    merged.add({{{std::filesystem::is_regular_file(name, ignored) ? realPath(name).string() : name, counts}}});
  }
  return merged;
}

}  // namespace

FindingKinds Inspector::allowedKinds() const {
  FindingKinds allowed = context_.options.inspect.allowed;
  allowed.add(context_.scene.allowed);
  return allowed;
}

void Inspector::inspect(const RenderRequest& share) {
  const InspectOptions& options = context_.options.inspect;
  Inspection inspection{.marksPixels = sink_.showsFindings(), .covers = options.coverageFile.has_value()};
  if (options.sanitizes) inspection.checks = FindingKinds::all();
  if (hasAsserts(context_.scene)) inspection.checks.add(FindingKinds::only(FindingKind::Assert));
  inspection.checks = inspection.checks.without(allowedKinds());
  result_.isSanitized = options.sanitizes;
  if (inspection.isEmpty()) return;

  RenderRequest request = share;
  for (size_t size = 0; size < request.frames.size(); ++size)
    std::erase_if(request.frames[size], [&](int frame) { return !sink_.concerns(size, frame); });
  result_.findings = find(inspection, request);
  if (std::ranges::any_of(result_.findings,
                          [](const JobFinding& one) { return one.finding.kind == FindingKind::Loop; }))
    leavingLoops_ = inspected(context_.scene, {FindingKinds::only(FindingKind::Loop)});
}

void Inspector::inspectGoldens(const RenderRequest& goldens) {
  if (result_.isSanitized) return;
  const FindingKinds checks =
      FindingKinds::all().without(allowedKinds()).without(FindingKinds::only(FindingKind::Assert));
  try {
    result_.warnings = find({checks}, goldens);
  } catch (const Error&) {
    return;
  }
}

std::vector<JobFinding> Inspector::find(const Inspection& inspection, RenderRequest request) {
  if (std::ranges::all_of(request.frames, &std::vector<int>::empty)) return {};
  FindingSet findings;
  std::vector<std::vector<int>> framesWithNan(request.frames.size());
  drawInspected(context_, inspected(context_.scene, inspection), request, [&](Frame& frame) {
    if (std::erase_if(frame.observed.findings, isNan) > 0) framesWithNan[frame.sizeIndex].push_back(frame.number);
    gather(frame, inspection.marksPixels, findings);
    result_.coverage.add(byRealPath(frame.observed.coverage));
  });
  if (std::ranges::all_of(framesWithNan, &std::vector<int>::empty)) return findings.all();

  Inspection following{FindingKinds::only(FindingKind::Nan), true, inspection.marksPixels};
  if (inspection.checks.has(FindingKind::Loop)) following.checks.add(FindingKinds::only(FindingKind::Loop));
  request.frames = std::move(framesWithNan);
  drawInspected(context_, inspected(context_.scene, following), request, [&](Frame& frame) {
    std::erase_if(frame.observed.findings, std::not_fn(isNan));
    gather(frame, inspection.marksPixels, findings);
  });
  return findings.all();
}

void Inspector::gather(Frame& frame, bool showsPictures, FindingSet& findings) {
  const Scene& scene = context_.scene;
  JobFinding found{
      .variant = context_.variant.index,
      .sizeIndex = frame.sizeIndex,
      .frame = frame.number,
      .picture = context_.variant.sizes[frame.sizeIndex].name.at(frame.number),
      .isOnlyPicture = context_.variant.suffix.empty() && scene.timeline.frames == 1 && !scene.isNamedBySize};
  // One picture counts once, however many of its programs hold the place.
  FindingSet ofPicture;
  for (Finding& finding : frame.observed.findings) {
    found.finding = std::move(finding);
    const bool isOnTarget =
        found.finding.stage == Stage::Fragment && !scene.passes.at(found.finding.first[2]).targets.empty();
    found.target = isOnTarget ? scene.targets[scene.passes[found.finding.first[2]].targets.front()].name : "";
    ofPicture.add(found);
  }
  for (const JobFinding& one : ofPicture.all()) {
    JobFinding& kept = findings.add(one);
    if (!showsPictures || kept.hasReportImages) continue;
    sink_.showFinding(kept, frame.image);
    kept.hasReportImages = true;
  }
}

void drawInspected(const SinkContext& context, const Scene& scene, RenderRequest request,
                   const std::function<void(Frame&)>& observe) {
  request.inspects = true;
  context.beat();
  try {
    Diagnostics failures = analysisWarnings(scene);
    for (Diagnostic& failure : failures) {
      failure.status = Status::BadInput;
      failure.notes.emplace_back("so glshot cannot follow it while it runs");
    }
    if (!failures.empty()) throw Error(failures);
    context.engine.render(scene, request, {[&](Frame frame) { observe(frame); }, context.beat});
  } catch (const Error&) {
    // A mistake of the user's is best told in the words of the plain shader.
    context.engine.check(context.scene, request);
    throw;
  }
}

}  // namespace glshot
