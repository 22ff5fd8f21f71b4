#include <algorithm>
#include <set>

#include "base/atomic_file.h"
#include "base/limits.h"
#include "base/text.h"
#include "run/report/json.h"
#include "verify/report/accept_command.h"
#include "verify/report/report_images.h"
#include "verify/report/reporters.h"
#include "verify/report/tally.h"

namespace glshot {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPage =
#include "embedded/report.html.inc"
    ;
constexpr std::string_view kStyle =
#include "embedded/report.css.inc"
    ;
constexpr std::string_view kViewerScript =
#include "embedded/viewer.js.inc"
    ;
constexpr std::string_view kListScript =
#include "embedded/report.js.inc"
    ;

// Inside a script element, "</script>" and "<!--" are markup even within a JSON string.
std::string scriptString(std::string_view text) {
  std::string result;
  for (const char letter : jsonString(text)) result += letter == '<' ? std::string("\\u003c") : std::string(1, letter);
  return result;
}

std::string comparisonFields(const Comparison& comparison) {
  const Rect& bounds = comparison.bounds;
  return fmt::format(R"(,"expectedSize":[{},{}],"bounds":[{},{},{},{}])", comparison.expectedSize.width,
                     comparison.expectedSize.height, bounds.x, bounds.y, bounds.width, bounds.height);
}

class PageReporter : public Reporter {
 public:
  explicit PageReporter(const VerifyOptions& options)
      : options_(options), folder_(options.reportFolder.value_or("")), index_(folder_ / "index.html") {}

  void planned(std::span<const PlannedJob> /*jobs*/) override {
    if (isGone(index_) || readFile(index_, limits::kJsonBytes).find(kPageSignature) != std::string::npos) return;
    throw badInput(Location::ofFile(index_),
                   "--report would replace this page, which is not glshot's; use another folder");
  }

  void report(const JobResult& result) override {
    tally_.add(result);
    if (!result.errors.empty()) addEntry(result.job, result.job.name, "error", textOf(result.errors));
    if (result.errors.empty() && result.verdicts.empty()) addEntry(result.job, result.job.name, "skipped", "");
    const bool canAccept = result.errors.empty() && std::ranges::none_of(result.verdicts, &Verdict::failedExpectation);
    for (const Verdict& verdict : result.verdicts) addVerdict(result.job, verdict, canAccept);
  }

  void finish(const RunSummary& /*summary*/) override {
    const std::string data =
        fmt::format("{{\"summary\":{},\"entries\":[\n{}]}}", scriptString(tally_.describe()), join(entries_, ",\n"));
    std::string page(kPage);
    const auto fill = [&](std::string_view mark, std::string_view text) {
      page.replace(page.find(mark), mark.size(), text);
    };
    fill("/*style*/", kStyle);
    fill("/*script*/", std::string(kViewerScript) + std::string(kListScript));
    fill("/*data*/", data);  // last, since names may look like marks
    writeFile(index_, page);
    removeStaleImages();
  }

 private:
  void addEntry(const Job& job, std::string_view name, std::string_view status, std::string_view message,
                std::string_view moreFields = "") {
    entries_.push_back(fmt::format(R"({{"name":{},"input":{},"status":"{}","message":{}{}}})", scriptString(name),
                                   scriptString(job.label), status, scriptString(message), moreFields));
  }

  void addVerdict(const Job& job, const Verdict& verdict, bool canAccept) {
    if (verdict.outcome == Outcome::Ok) {
      return addEntry(job, verdict.name, verdict.update == Update::Written ? "updated" : "ok", "");
    }
    std::string fields;
    if (verdict.hasReportImages) {
      const std::string stem = reportStem(verdict.name);
      for (std::string& file : reportFilesOf(stem, verdict.comparison.has_value())) files_.insert(std::move(file));
      fields += fmt::format(R"(,"images":"{}")", stem);
      if (verdict.comparison) fields += comparisonFields(*verdict.comparison);
    }
    if (canAccept && verdict.outcome != Outcome::Error) {
      fields += R"(,"command":)" + scriptString(acceptCommand(options_, job, verdict));
    }
    addEntry(job, verdict.name, nameOf(verdict.outcome), verdict.message, fields);
  }

  void removeStaleImages() const {
    std::error_code error;
    for (fs::directory_iterator entry(folder_ / kReportImageFolder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
      if (isReportFile(entry->path()) && !files_.contains(entry->path().filename())) fs::remove(entry->path(), error);
    }
  }

  const VerifyOptions& options_;
  Path folder_;
  Path index_;
  Tally tally_;
  std::vector<std::string> entries_;  // each a JSON object
  std::set<std::string> files_;       // that this run's failures have in the image folder
};

}  // namespace

std::unique_ptr<Reporter> makePageReporter(const VerifyOptions& options) {
  return std::make_unique<PageReporter>(options);
}

}  // namespace glshot
