#include "verify/report/reports.h"

#include <algorithm>

#include "base/limits.h"
#include "run/plan/collisions.h"
#include "run/report/reporters.h"
#include "run/report/terminal.h"
#include "verify/report/report_images.h"
#include "verify/report/writers.h"

namespace glshot {
namespace {

Path indexOf(const Path& pageFolder) { return pageFolder / "index.html"; }

Path coveragePageOf(const Path& pageFolder) { return pageFolder / "coverage.html"; }

bool isSigned(const Path& file, std::string_view signature) {
  return readFile(file, limits::kJsonBytes).find(signature) != std::string::npos;
}

void removeIfSigned(const Path& file, std::string_view signature) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored)) return;
  // What cannot be read stays, and the reporter that meets it says why.
  ErrorList().attempt([&] {
    if (isSigned(file, signature)) std::filesystem::remove(realPath(file), ignored);
  });
}

// A shader or a mesh may belong to a scene that this run leaves out, so the name counts too.
bool canTakeSummary(const Path& file) {
  constexpr std::array kTextExtensions{"", ".md", ".markdown", ".txt", ".log"};
  return stampOf(file).bytes == 0 || std::ranges::count(kTextExtensions, lowerCaseExtension(realPath(file))) > 0 ||
         isSigned(file, kSummarySignature);
}

void refuseHarm(const ReportOptions& files, bool hasCoverage, std::span<const PlannedJob> jobs) {
  const auto refuse = [](const Path& file, std::string_view why) { throw badInput(Location::ofFile(file), "{}", why); };
  std::vector<uint64_t> replaced;
  if (files.pageFolder) {
    requireFolderName(*files.pageFolder, "--report holds a page and its pictures");
    for (const Path& page : {indexOf(*files.pageFolder), coveragePageOf(*files.pageFolder)}) {
      if (!isGone(page) && !isSigned(page, kPageSignature) && (hasCoverage || page == indexOf(*files.pageFolder)))
        refuse(page, "--report would replace this page, which is not glshot's; use another folder");
      replaced.push_back(identityOf(page));
    }
  }
  if (const auto& file = files.junitFile) {
    if (isReadByRun(*file, jobs)) refuse(*file, "--junit would replace a file that the run reads; name an .xml file");
    replaced.push_back(identityOf(*file));
  }
  if (const auto& file = files.summaryFile) {
    if (isReadByRun(*file, jobs)) refuse(*file, "--summary would add to a file that the run reads; name an .md file");
    if (!canTakeSummary(*file))
      refuse(*file, "--summary would add to this file, which is not Markdown; name an .md file");
    if (std::ranges::count(replaced, identityOf(*file)) > 0) refuse(*file, "--summary needs a file of its own");
  }
}

std::string indented(std::string_view text) {
  std::string result;
  for (const char letter : text) result += letter == '\n' ? std::string("\n  ") : std::string(1, letter);
  return result;
}

// Errors go to standard error by another way.
void printVerdict(const Verdict& verdict) {
  const auto print = [&](std::string_view word, Tint tint) {
    printResult(fmt::format("{} {}: {}", tinted(word, tint), verdict.name, indented(verdict.message)));
  };
  if (verdict.outcome == Outcome::Mismatch) print("mismatch", Tint::Red);
  if (verdict.outcome == Outcome::Missing) print("missing", Tint::Yellow);
  if (verdict.update != Update::Written) return;
  printResult(verdict.movedFrom.empty()
                  ? tinted("updated", Tint::Green) + " " + verdict.golden
                  : fmt::format("{} {} to {}", tinted("moved", Tint::Green), verdict.movedFrom, verdict.golden));
}

// Why --update would write none of this job's goldens. Empty if it would.
std::string obstacleTo(const JobResult& result) {
  const auto failed = std::ranges::find_if(result.verdicts, &Verdict::failedExpectation);
  if (failed != result.verdicts.end()) {
    return fmt::format(
        "An expect fails in {}, and --update writes no golden of a scene until all its expects hold. "
        "Fix the picture, or change the expect.",
        failed->name);
  }
  return result.errors.empty() ? "" : "The scene has an error, and --update writes no golden of such a scene.";
}

class VerdictReporter : public Reporter {
 public:
  explicit VerdictReporter(ReportedRun run)
      : run_(std::move(run)), results_{.isDiff = run_.isDiff, .hasCoverage = run_.hasCoverage} {
    results_.title = run_.isDiff ? "glshot diff" : "glshot verify";
    if (run_.shard.count > 1) results_.title += fmt::format(" --shard {}/{}", run_.shard.index, run_.shard.count);
  }

  void planned(std::span<const PlannedJob> jobs) override {
    refuseHarm(run_.files, run_.hasCoverage, jobs);
    causes_.planned(jobs);
  }

  void report(const JobResult& job) override {
    if (run_.prints && !job.isUnchanged) std::ranges::for_each(job.verdicts, printVerdict);
    causes_.add(job);
    const std::string obstacle = obstacleTo(job);
    for (Result& result : resultsOf(job, run_.isDiff)) {
      const bool isAcceptable =
          isFailure(result.kind) && result.kind != ResultKind::Error && result.kind != ResultKind::Finding;
      if (run_.files.pageFolder && run_.acceptCommand && isAcceptable) {
        result.obstacle = obstacle;
        if (obstacle.empty()) result.command = run_.acceptCommand(job.job, result.verdict);
      }
      add(std::move(result));
    }
  }

  void finish(const RunSummary& summary) override {
    for (const std::string& golden : summary.failedGoldens) addUnclaimed(golden);
    for (const Diagnostic& diagnostic : summary.diagnostics) {
      if (!diagnostic.isWarning()) addError(diagnostic);
    }
    results_.causes = causes_.find();
    results_.seconds = summary.seconds;
    if (run_.prints) printSummary(summary);
    if (run_.files.junitFile) writeJunit(*run_.files.junitFile, results_);
    if (run_.files.pageFolder) writePage(indexOf(*run_.files.pageFolder), results_);
    if (run_.files.pageFolder && run_.hasCoverage)
      writeCoveragePage(coveragePageOf(*run_.files.pageFolder), summary.coverage);
    if (run_.files.summaryFile) appendSummary(*run_.files.summaryFile, results_);
  }

 private:
  void add(Result result) {
    results_.tally.add(result.kind);
    if (run_.files.any()) results_.all.push_back(std::move(result));
  }

  void addUnclaimed(const std::string& golden) {
    Verdict verdict{.name = golden, .lacksActual = true};
    verdict.add(Outcome::Mismatch,
                "no scene has this golden, which fails --fail-on-unclaimed; delete it, or run --prune");
    if (run_.files.pageFolder) writeLoneReportImage(*run_.files.pageFolder, verdict, golden);
    add({ResultKind::Unclaimed, std::move(verdict), golden, golden});
  }

  void addError(const Diagnostic& error) {
    const std::string& file = error.place.file;
    add({ResultKind::Error,
         {.name = file.empty() ? results_.title : file, .outcome = Outcome::Error, .message = textOf({&error, 1})},
         file,
         file});
  }

  void printSummary(const RunSummary& summary) const {
    std::ranges::for_each(summary.remarks, printResult);
    for (const SharedCause& cause : results_.causes)
      printResult(tinted("hint", Tint::Yellow) + ": " + cause.describe());
    std::string line = tinted(results_.tally.describe(), summary.status == Status::Ok ? Tint::Green : Tint::Red);
    if (!run_.isDiff) line += fmt::format(" in {:.2f} s{}", summary.seconds, unusedFilesNote(summary));
    if (run_.files.pageFolder) line += "; see " + indexOf(*run_.files.pageFolder).string();
    printResult(line);
  }

  ReportedRun run_;
  Results results_;
  CauseFinder causes_;
};

}  // namespace

void removeEarlierReports(const ReportOptions& options) {
  if (options.junitFile) removeIfSigned(*options.junitFile, kJunitSignature);
  if (!options.pageFolder) return;
  removeIfSigned(indexOf(*options.pageFolder), kPageSignature);
  removeIfSigned(coveragePageOf(*options.pageFolder), kPageSignature);
}

std::unique_ptr<Reporter> makeVerdictReporter(ReportedRun run) {
  return std::make_unique<VerdictReporter>(std::move(run));
}

}  // namespace glshot
