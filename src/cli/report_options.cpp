#include "cli/report_options.h"

#include "cli/values.h"
#include "image/decode.h"
#include "run/plan/inputs.h"

namespace glshot {
namespace {

// With its file forgotten, such an option takes the input that follows it.
Path parseReportFile(const std::string& text, const char* expected) {
  if (text == "-" || isFolder(text) || text.ends_with('/') || hasInputExtension(text) || hasImageExtension(text))
    throw BadValue(expected);
  return parsePath(text);
}

Path parseJunitFile(const std::string& text) {
  constexpr const char* kExpected = "the name of an XML file to write, such as results.xml";
  if (text == "/dev/stdout") throw BadValue(kExpected);
  return parseReportFile(text, kExpected);
}

}  // namespace

OptionGroup reportOptionGroup(ReportOptions& options) {
  using Text = const std::string&;
  return {
      "Reports",
      {action({"--report", "DIR", "Write a page that shows each failure",
               [&](Text path) { options.pageFolder = parsePath(path); }}),
       action({"--junit", "FILE", "Write JUnit XML", [&](Text path) { options.junitFile = parseJunitFile(path); }}),
       action({"--summary", "FILE", "Append the result as Markdown, such as to $GITHUB_STEP_SUMMARY", [&](Text path) {
                 options.summaryFile = parseReportFile(path, "the name of a Markdown file, such as summary.md");
               }})}};
}

}  // namespace glshot
