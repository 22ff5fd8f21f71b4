#include <algorithm>

#include "run/report/reporters.h"
#include "run/report/terminal.h"
#include "verify/report/reporters.h"
#include "verify/report/tally.h"

namespace glshot {
namespace {

class VerdictPrinter : public Reporter {
 public:
  explicit VerdictPrinter(const VerifyOptions& options) : options_(options) {}

  void report(const JobResult& result) override {
    tally_.add(result);
    if (!result.isUnchanged) printVerdicts(result);
  }

  void finish(const RunSummary& summary) override {
    std::ranges::for_each(summary.remarks, printResult);
    std::string line = tinted(tally_.describe(), summary.status == Status::Ok ? Tint::Green : Tint::Red);
    line += fmt::format(" in {:.2f} s{}", summary.seconds, unusedFilesNote(summary));
    if (options_.reportFolder) line += "; see " + (*options_.reportFolder / "index.html").string();
    printResult(line);
  }

 private:
  const VerifyOptions& options_;
  Tally tally_;
};

}  // namespace

std::unique_ptr<Reporter> makeVerdictPrinter(const VerifyOptions& options) {
  return std::make_unique<VerdictPrinter>(options);
}

}  // namespace glshot
