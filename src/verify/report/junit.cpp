#include "base/atomic_file.h"
#include "run/report/json.h"
#include "verify/report/writers.h"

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

std::string contentOf(const Result& result) {
  if (result.kind == ResultKind::Skipped) return R"(<skipped message="nothing to check"/>)";
  if (!isFailure(result.kind)) return "";
  const std::string& message = result.verdict.message;
  return fmt::format(R"(<{0} type="{1}" message="{2}">{3}</{0}>)",
                     result.kind == ResultKind::Error ? "error" : "failure", nameOf(result.verdict.outcome),
                     escaped(message.substr(0, message.find('\n'))), escaped(message));
}

}  // namespace

void writeJunit(const Path& file, const Results& results) {
  std::string cases;
  for (const Result& result : results.all) {
    cases += fmt::format("    <testcase name=\"{}\" classname=\"{}\" file=\"{}\" time=\"{:.3f}\">{}</testcase>\n",
                         escaped(result.verdict.name), escaped(result.input), escaped(result.file), result.seconds,
                         contentOf(result));
  }
  const Tally& tally = results.tally;
  const std::string counts =
      fmt::format(R"(name="glshot" tests="{}" failures="{}" errors="{}" time="{:.3f}")", results.all.size(),
                  tally.failed() + tally.missing(), tally.count(ResultKind::Error), results.seconds);
  writeFile(file, fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n"
                              "  <testsuite {0} skipped=\"{1}\">\n{2}  </testsuite>\n</testsuites>\n",
                              counts, tally.count(ResultKind::Skipped), cases));
}

}  // namespace glshot
