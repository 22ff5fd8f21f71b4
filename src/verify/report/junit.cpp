#include "base/atomic_file.h"
#include "run/report/json.h"
#include "verify/report/writers.h"

namespace glshot {
namespace {

std::string contentOf(const Result& result) {
  if (result.kind == ResultKind::Skipped) return R"(<skipped message="nothing to check"/>)";
  if (!isFailure(result.kind)) return "";
  const std::string& message = result.verdict.message;
  return fmt::format(R"(<{0} type="{1}" message="{2}">{3}</{0}>)",
                     result.kind == ResultKind::Error ? "error" : "failure",
                     result.kind == ResultKind::Finding ? "finding" : nameOf(result.verdict.outcome),
                     escapedMarkup(message.substr(0, message.find('\n'))), escapedMarkup(message));
}

}  // namespace

std::string escapedMarkup(std::string_view raw) {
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

void writeJunit(const Path& file, const Results& results) {
  std::string cases;
  for (const Result& result : results.all) {
    cases += fmt::format("    <testcase name=\"{}\" classname=\"{}\" file=\"{}\" time=\"{:.3f}\">{}</testcase>\n",
                         escapedMarkup(result.verdict.name), escapedMarkup(result.input), escapedMarkup(result.file),
                         result.seconds, contentOf(result));
  }
  const Tally& tally = results.tally;
  const std::string counts =
      fmt::format(R"(name="glshot" tests="{}" failures="{}" errors="{}" time="{:.3f}")", results.all.size(),
                  tally.failed() + tally.missing() + tally.count(ResultKind::Finding), tally.count(ResultKind::Error),
                  results.seconds);
  writeFile(file, fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n"
                              "  <testsuite {0} skipped=\"{1}\">\n{2}  </testsuite>\n</testsuites>\n",
                              counts, tally.count(ResultKind::Skipped), cases));
}

}  // namespace glshot
