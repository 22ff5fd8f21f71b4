#include "run/plan/findings.h"

#include <algorithm>

#include "base/text.h"
#include "glsl/calls/calls.h"

namespace glshot {
namespace {

// Earlier pictures first, and then as the invocations are numbered.
auto rankOf(const JobFinding& one) {
  const auto [x, y, z] = one.finding.first;
  const Stage stage = one.finding.stage;
  const std::array order = stage == Stage::Compute    ? std::array{z, y, x}
                           : stage == Stage::Fragment ? std::array{y, x, z}
                                                      : std::array{x, y, z};
  return std::tuple(one.variant, one.sizeIndex, one.frame, order);
}

bool isSamePicture(const JobFinding& one, const JobFinding& other) {
  return one.variant == other.variant && one.sizeIndex == other.sizeIndex && one.frame == other.frame;
}

std::string describeInvocations(const JobFinding& one) {
  const auto [x, y, z] = one.finding.first;
  const int64_t count = one.finding.count;
  const std::string pictures = one.pictures > 1 ? " of " + counted(one.pictures, "picture") : "";
  if (one.target == kCallsTarget) return counted(count, "call") + pictures;
  switch (one.finding.stage) {
    case Stage::Fragment:
      return fmt::format("{}{}, first at ({}, {}){}", counted(count, "pixel"), pictures, x, y,
                         one.target.empty() ? "" : fmt::format(" of the target \"{}\"", one.target));
    case Stage::Vertex:
      return fmt::format("{} {}{}, first at vertex {}{}", count, count == 1 ? "vertex" : "vertices", pictures, x,
                         y == 0 ? "" : fmt::format(" of instance {}", y));
    case Stage::Compute:
      return fmt::format("{}{}, first at ({}, {}, {})", counted(count, "invocation"), pictures, x, y, z);
    default: return fmt::format("{}{}, first at primitive {}", counted(count, "invocation"), pictures, x);
  }
}

}  // namespace

bool JobFinding::hasPixel() const { return finding.stage == Stage::Fragment && target != kCallsTarget; }

std::string JobFinding::message() const {
  return fmt::format("{} in {}{}{}{}", finding.what, describeInvocations(*this), isOnlyPicture ? "" : " in " + picture,
                     finding.operation.empty() ? "" : ": ", finding.operation);
}

std::string JobFinding::advice() const {
  const bool isUndefined = finding.kind != FindingKind::Assert && finding.kind != FindingKind::Loop;
  return (isUndefined ? "GPUs disagree on this. " : "") + finding.remedy;
}

std::string JobFinding::text() const {
  std::string text = fmt::format("{}: {}", finding.place.describe(), message());
  const std::string& line = finding.place.excerpt;
  if (!line.empty()) text += "\n    " + line.substr(line.find_first_not_of(' '));
  return advice().empty() ? text : text + "\n  " + advice();
}

Diagnostic JobFinding::asWarning() const {
  return {Status::Ok,
          finding.place,
          message(),
          {advice(), fmt::format("so the golden of {} may not hold on another driver", picture)}};
}

std::string JobFinding::name() const {
  return fmt::format("{}: {} at {}{}", picture, finding.what, finding.place.describe(),
                     finding.stage == Stage::Fragment ? "" : fmt::format(" ({} shader)", nameOf(finding.stage)));
}

JobFinding& FindingSet::add(const JobFinding& found) {
  const Finding& its = found.finding;
  const auto [entry, isNew] =
      byPlace_.try_emplace({its.place.file, its.place.line, its.kind, its.what, its.stage}, found);
  JobFinding& kept = entry->second;
  if (isNew) return kept;
  JobFinding later = found;
  if (rankOf(later) < rankOf(kept)) std::swap(later, kept);
  kept.finding.count += later.finding.count;
  kept.pictures += later.pictures;
  if (isSamePicture(kept, later)) {
    --kept.pictures;
    std::ranges::copy(later.finding.areas, std::back_inserter(kept.finding.areas));
  }
  return kept;
}

std::vector<JobFinding> FindingSet::all() const {
  std::vector<JobFinding> findings;
  findings.reserve(byPlace_.size());
  for (const auto& [place, finding] : byPlace_) findings.push_back(finding);
  const auto makesNan = [](const JobFinding& one) {
    return one.finding.kind == FindingKind::Nan && !one.finding.isRelayed;
  };
  if (std::ranges::any_of(findings, makesNan))
    std::erase_if(findings, [](const JobFinding& one) { return one.finding.isRelayed; });
  return findings;
}

}  // namespace glshot
