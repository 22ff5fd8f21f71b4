#include <algorithm>

#include "run/report/reporters.h"
#include "run/report/terminal.h"
#include "verify/report/reporters.h"
#include "verify/report/tally.h"

namespace glshot {
namespace {

Error nothingToCheck(const Location& where) {
  return badInput(where, "nothing to check: no frame has a golden, and no scene has an \"expect\" list");
}

class VerdictPrinter : public Reporter {
 public:
  explicit VerdictPrinter(const VerifyOptions& options) : options_(options) {}

  // By the plans, since a shard may rightly have nothing to check.
  void planned(std::span<const PlannedJob> jobs) override {
    std::set<std::string> unmet = options_.only;
    bool hasChecks = false;
    for (const PlannedJob& planned : jobs) {
      if (!planned.plan.errors.empty()) return;  // its own error says more
      hasChecks = hasChecks || std::ranges::any_of(planned.plan.variants, &VariantPlan::hasExpectations);
    }
    forEachGolden(jobs, [&](const Job&, const SizePlan& sizePlan, int frame) {
      hasChecks = true;
      if (!unmet.empty()) unmet.erase(sizePlan.name.at(frame));
    });
    if (!unmet.empty()) throw badInput({}, "--only {}: no scene has a golden of this name", *unmet.begin());
    isPointless_ = !hasChecks;
  }

  // As each input's own error, it reaches --json, --junit and --report too.
  void settle(JobResult& result) override {
    if (!isPointless_) return;
    result.errors.push_back(nothingToCheck(Location::ofFile(result.job.label)).diagnostics().front());
  }

  void report(const JobResult& result) override {
    tally_.add(result);
    if (!options_.run.json) printVerdicts(result);
  }

  void finish(RunSummary& summary) override {
    if (isPointless_ && summary.jobs == 0) throw nothingToCheck({});
    if (options_.run.json) return;
    std::string line = tinted(tally_.describe(), summary.status == Status::Ok ? Tint::Green : Tint::Red);
    line += fmt::format(" in {:.2f} s{}", summary.seconds, unusedFilesNote(summary));
    if (options_.reportFolder) line += "; see " + (*options_.reportFolder / "index.html").string();
    printResult(line);
  }

 private:
  const VerifyOptions& options_;
  Tally tally_;
  bool isPointless_ = false;
};

}  // namespace

std::unique_ptr<Reporter> makeVerdictPrinter(const VerifyOptions& options) {
  return std::make_unique<VerdictPrinter>(options);
}

}  // namespace glshot
