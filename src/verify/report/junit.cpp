#include <algorithm>

#include "base/atomic_file.h"
#include "run/plan/collisions.h"
#include "run/report/json.h"
#include "verify/report/reporters.h"
#include "verify/report/tally.h"

namespace glshot {
namespace {

// For text and attributes alike. XML has no way at all to write control characters, U+FFFE or U+FFFF.
std::string escaped(std::string_view raw) {
  const std::string text = validUtf8(raw);
  std::string result;
  for (size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    if (std::string_view("<>&\"\n\t").find(text[at]) != std::string_view::npos) {
      result += fmt::format("&#{};", byte);
    } else if (byte < ' ') {
      result += "\uFFFD";
    } else if (text.compare(at, 3, "\xEF\xBF\xBE") == 0 || text.compare(at, 3, "\xEF\xBF\xBF") == 0) {
      result += "\uFFFD";
      at += 2;
    } else {
      result += text[at];
    }
  }
  return result;
}

std::string problem(Outcome outcome, std::string_view message) {
  if (outcome == Outcome::Ok) return "";
  return fmt::format(R"(<{0} type="{1}" message="{2}">{3}</{0}>)", outcome == Outcome::Error ? "error" : "failure",
                     nameOf(outcome), escaped(message.substr(0, message.find('\n'))), escaped(message));
}

class JunitReporter : public Reporter {
 public:
  explicit JunitReporter(const Path& file) : file_(file) {}

  void planned(std::span<const PlannedJob> jobs) override {
    const uint64_t identity = identityOf(file_);
    if (std::ranges::any_of(jobs, [&](const auto& job) { return std::ranges::count(job.plan.reads, identity) > 0; })) {
      throw badInput(Location::ofFile(file_), "--junit would replace a file that the run reads; name an .xml file");
    }
  }

  void report(const JobResult& result) override {
    tally_.add(result);
    const double seconds = result.seconds / double(result.verdicts.size() + !result.errors.empty());
    for (const Verdict& verdict : result.verdicts) {
      addCase(result.job, verdict.name, seconds, problem(verdict.outcome, verdict.message));
    }
    if (!result.errors.empty()) {
      addCase(result.job, result.job.name, seconds, problem(Outcome::Error, textOf(result.errors)));
    } else if (result.verdicts.empty()) {
      addCase(result.job, result.job.name, 0, R"(<skipped message="nothing to check"/>)");
    }
  }

  void finish(const RunSummary& summary) override {
    const std::string counts = fmt::format(R"(name="glshot" tests="{}" failures="{}" errors="{}" time="{:.3f}")",
                                           tally_.checked() + tally_.errors + tally_.skipped,
                                           tally_.failed + tally_.missing, tally_.errors, summary.seconds);
    writeFile(file_, fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n"
                                 "  <testsuite {0} skipped=\"{1}\">\n{2}  </testsuite>\n</testsuites>\n",
                                 counts, tally_.skipped, cases_));
  }

 private:
  void addCase(const Job& job, std::string_view name, double seconds, std::string_view content) {
    cases_ += fmt::format("    <testcase name=\"{}\" classname=\"{}\" file=\"{}\" time=\"{:.3f}\">{}</testcase>\n",
                          escaped(name), escaped(job.label), escaped(job.input.path), seconds, content);
  }

  const Path& file_;
  Tally tally_;
  std::string cases_;
};

}  // namespace

std::unique_ptr<Reporter> makeJunitReporter(const Path& file) { return std::make_unique<JunitReporter>(file); }

}  // namespace glshot
