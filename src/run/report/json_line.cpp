#include <algorithm>
#include <cmath>
#include <limits>

#include "base/text.h"
#include "glsl/values.h"
#include "run/report/json.h"
#include "run/report/reporters.h"

namespace glshot {
namespace {

using Members = std::vector<std::string>;

void add(Members& members, std::string_view key, std::string_view json) {
  members.push_back(fmt::format("{}: {}", jsonString(key), json));
}

std::string objectOf(const Members& members) { return "{" + join(members, ", ") + "}"; }

// JSON has no infinity, which float images can differ by.
std::string numberOf(double value) {
  return fmt::format("{}", std::isfinite(value) ? value : std::numeric_limits<double>::max());
}

std::string statusOf(Outcome outcome) { return jsonString(nameOf(outcome)); }

std::string outputsOf(const JobResult& result) {
  std::string list;
  for (const OutputRun& run : result.outputs) {
    for (int frame = run.frames.first; frame < run.frames.end(); ++frame) {
      list += (list.empty() ? "" : ", ") + jsonString(run.path.at(frame));
    }
  }
  return "[" + list + "]";
}

void addComparison(Members& members, const std::optional<Comparison>& comparison) {
  if (!comparison) return;
  add(members, "differingPixels", std::to_string(comparison->differingPixels));
  add(members, "maxDifference", numberOf(comparison->maxDifference));
  if (comparison->flip) add(members, "flip", numberOf(*comparison->flip));
}

// The pixels of all pictures together, and the worst of the other figures.
std::optional<Comparison> overall(const std::vector<Verdict>& verdicts) {
  std::optional<Comparison> total;
  for (const Verdict& verdict : verdicts) {
    if (!verdict.comparison) continue;
    if (!total) total.emplace();
    total->differingPixels += verdict.comparison->differingPixels;
    total->maxDifference = std::max(total->maxDifference, verdict.comparison->maxDifference);
    total->flip = std::max(total->flip, verdict.comparison->flip);
  }
  return total;
}

std::string diagnosticsOf(const JobResult& result) {
  std::vector<std::string> items;
  for (const Diagnostics& list : {result.allErrors(), result.warnings}) {
    for (const Diagnostic& one : list) {
      const auto known = [](int number) { return number > 0 ? std::to_string(number) : "null"; };
      Members members;
      add(members, "severity", jsonString(one.severity()));
      add(members, "file", one.place.file.empty() ? "null" : jsonString(one.place.file));
      add(members, "line", known(one.place.line));
      add(members, "column", known(one.place.column));
      add(members, "message", jsonString(one.message + (one.notes.empty() ? "" : "\n") + join(one.notes, "\n")));
      items.push_back(objectOf(members));
    }
  }
  return "[" + join(items, ", ") + "]";
}

std::string findingsOf(const std::vector<JobFinding>& findings) {
  std::vector<std::string> items;
  for (const JobFinding& one : findings) {
    const Finding& finding = one.finding;
    std::vector<std::string> operands;
    for (const double& operand : finding.operands) {
      const bool isWhole = std::abs(operand) <= UINT32_MAX && operand == std::trunc(operand);
      operands.push_back(
          glsl::jsonText(*glsl::numericType(isWhole ? glsl::Scalar::Int : glsl::Scalar::Float), {&operand, 1}));
    }
    const auto [x, y, z] = finding.first;
    Members members;
    add(members, "kind", jsonString(nameOf(finding.kind)));
    add(members, "file", jsonString(finding.place.file));
    add(members, "line", finding.place.line > 0 ? std::to_string(finding.place.line) : "null");
    add(members, "count", std::to_string(finding.count));
    add(members, "pixel", one.hasPixel() ? fmt::format("[{}, {}]", x, y) : "null");
    add(members, "operands", "[" + join(operands, ", ") + "]");
    add(members, "message", jsonString(one.message()));
    add(members, "stage", jsonString(nameOf(finding.stage)));
    if (finding.stage == Stage::Compute) add(members, "invocation", fmt::format("[{}, {}, {}]", x, y, z));
    if (finding.stage < Stage::Fragment)
      add(members, finding.stage == Stage::Vertex ? "vertex" : "primitive", std::to_string(x));
    if (one.hasPixel() && !one.target.empty()) add(members, "target", jsonString(one.target));
    add(members, "picture", jsonString(one.picture));
    items.push_back(objectOf(members));
  }
  return "[" + join(items, ", ") + "]";
}

std::string picturesOf(const std::vector<Verdict>& verdicts) {
  std::vector<std::string> pictures;
  for (const Verdict& verdict : verdicts) {
    Members members;
    add(members, "name", jsonString(verdict.name));
    add(members, "status", statusOf(verdict.outcome));
    if (!verdict.golden.empty()) add(members, "golden", jsonString(verdict.golden));
    if (!verdict.movedFrom.empty()) add(members, "movedFrom", jsonString(verdict.movedFrom));
    if (verdict.differingFrame) add(members, "frame", std::to_string(*verdict.differingFrame));
    addComparison(members, verdict.comparison);
    if (!verdict.message.empty()) add(members, "message", jsonString(verdict.message));
    pictures.push_back(objectOf(members));
  }
  return "[" + join(pictures, ", ") + "]";
}

}  // namespace

std::string jsonLine(const JobResult& result) {
  Members members;
  if (!result.job.id.empty()) add(members, "id", result.job.id);
  add(members, "input", jsonString(result.job.label));
  if (!result.job.textures.empty()) {
    Members textures;
    for (const auto& [sampler, image] : result.job.textures) add(textures, sampler, jsonString(image));
    add(members, "textures", objectOf(textures));
  }
  add(members, "status", statusOf(result.outcome()));
  add(members, "outputs", outputsOf(result));
  if (result.kept > 0) add(members, "kept", std::to_string(result.kept));
  if (result.outcome() == Outcome::Error) add(members, "error", jsonString(textOf(result.allErrors())));
  if (!result.warnings.empty()) add(members, "warning", jsonString(textOf(result.warnings)));
  add(members, "diagnostics", diagnosticsOf(result));
  const Inspected& inspected = result.inspected;
  if (inspected.isSanitized || !inspected.findings.empty()) add(members, "findings", findingsOf(inspected.findings));
  addComparison(members, overall(result.verdicts));
  if (!result.verdicts.empty()) add(members, "pictures", picturesOf(result.verdicts));
  return objectOf(members);
}

}  // namespace glshot
