#include "run/report/reporters.h"

#include "base/text.h"
#include "run/report/coverage.h"
#include "run/report/progress_bar.h"
#include "run/report/terminal.h"

namespace glshot {
namespace {

class DiagnosticReporter : public Reporter {
 public:
  void planned(std::span<const PlannedJob> jobs) override { isSeveral_ = jobs.size() > 1; }

  void report(const JobResult& result) override {
    if (result.isUnchanged) return;
    printDiagnostics(result.warnings);
    for (const JobFinding& one : result.inspected.findings) {
      const bool namesInput = one.finding.place.file == result.job.label || !(isSeveral_ || !result.job.folder.empty());
      printNotice(one.text() + (namesInput ? "" : "\n  in the input " + result.job.label));
    }
    Diagnostics errors = result.allErrors();
    if (errors.empty()) return;
    // An error in an option or in a shared file does not say which input it stopped.
    if ((isSeveral_ || !result.job.folder.empty()) && errors.back().place.file != result.job.label) {
      errors.back().notes.push_back("in the input " + result.job.label);
    }
    // A missing driver, say, fails every input with the same long advice.
    const Diagnostic& first = errors.front();
    const bool isGeneral =
        errors.size() == 1 && first.status == Status::Environment && first.place == Place{result.job.label};
    if (isGeneral && first.message == lastGeneral_.message && first.place != lastGeneral_.place) {
      return printDiagnostics({{first.status, first.place, "the same as for " + lastGeneral_.place.file}});
    }
    if (isGeneral) lastGeneral_ = first;
    printDiagnostics(errors);
  }

  void finish(const RunSummary& summary) override { printDiagnostics(summary.diagnostics); }

 private:
  bool isSeveral_ = false;
  Diagnostic lastGeneral_;
};

class JsonReporter : public Reporter {
 public:
  void report(const JobResult& result) override {
    if (!result.isUnchanged) printResult(jsonLine(result));
  }

  // Standard output has one line for each input and nothing else.
  void finish(const RunSummary& summary) override { std::ranges::for_each(summary.remarks, printNotice); }
};

std::string describeOutputs(const JobResult& result) {
  const OutputRun& first = result.outputs.front();
  const OutputRun& last = result.outputs.back();
  const size_t count = result.outputCount();
  const std::string kept = result.kept == 0 ? "" : fmt::format(", {} already finished", result.kept);
  if (count == 1) return first.path.at(first.frames.first) + (result.kept == 0 ? "" : " (already finished)");
  return fmt::format("{} ... {} ({} files{})", first.path.at(first.frames.first), last.path.at(last.frames.end() - 1),
                     count, kept);
}

class ListReporter : public Reporter {
 public:
  explicit ListReporter(std::string verb) : verb_(std::move(verb)) {}

  void planned(std::span<const PlannedJob> jobs) override {
    isSilent_ = jobs.front().job.destination.kind == Destination::Kind::Stream;
    isSeveral_ = jobs.size() > 1;
  }

  void report(const JobResult& result) override {
    if (isSilent_ || result.isUnchanged) return;
    const std::string& label = result.job.label;
    if (!result.outputs.empty()) printResult(fmt::format("{} -> {}", label, describeOutputs(result)));
    if (result.status() != Status::Ok && isSeveral_)
      printResult(fmt::format("{} {}", label, tinted("failed", Tint::Red)));
    if (result.status() == Status::Ok && result.outputs.empty()) printResult(label + " " + tinted("ok", Tint::Green));
  }

  void finish(const RunSummary& summary) override {
    if (isSilent_ || !(isSeveral_ || summary.hadFolders)) return;
    const std::string failed = summary.failedJobs == 0 ? "" : fmt::format(", {} failed", summary.failedJobs);
    printResult(fmt::format("{} {}{} in {:.2f} s{}", counted(summary.jobs - summary.failedJobs, "input"), verb_, failed,
                            summary.seconds, unusedFilesNote(summary)));
  }

 private:
  std::string verb_;
  bool isSilent_ = false;  // standard output may carry the pictures
  bool isSeveral_ = false;
};

}  // namespace

Reporters commonReporters(const RunOptions& options) {
  Reporters reporters;
  if (canShowProgress() && !options.trace) reporters.push_back(makeProgressBar());
  reporters.push_back(std::make_unique<DiagnosticReporter>());
  if (options.json) reporters.push_back(std::make_unique<JsonReporter>());
  if (const auto& file = options.inspect.coverageFile) reporters.push_back(makeCoverageReporter(*file, options.json));
  return reporters;
}

Reporters listingReporters(const RunOptions& options, std::string verb) {
  Reporters reporters = commonReporters(options);
  if (!options.json) reporters.push_back(std::make_unique<ListReporter>(std::move(verb)));
  return reporters;
}

std::string unusedFilesNote(const RunSummary& summary) {
  if (summary.unusedFiles == 0) return {};
  if (summary.unusedFiles == 1) return "; 1 shader or mesh in the folders was not used";
  return fmt::format("; {} shaders or meshes in the folders were not used", summary.unusedFiles);
}

}  // namespace glshot
