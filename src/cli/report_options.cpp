#include "cli/report_options.h"

#include "base/text.h"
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

Path parseWrittenFile(const std::string& text, const char* expected) {
  if (text == "/dev/stdout") throw BadValue(expected);
  return parseReportFile(text, expected);
}

void allowKinds(const std::string& names, FindingKinds& allowed) {
  if (names.empty()) throw BadValue("a kind of finding, such as smoothstep");
  for (const std::string_view name : split(names, ',')) {
    const std::optional<FindingKind> kind = findingKindNamed(name);
    if (!kind) throw badInput(Location::ofFile("--allow"), "{}", describeUnknownKind(name));
    allowed.add(FindingKinds::only(*kind));
  }
}

}  // namespace

OptionGroup inspectOptionGroup(InspectOptions& options, bool hasCoverage) {
  using Text = const std::string&;
  OptionGroup group{"Testing shaders",
                    {flag("--sanitize", "Report each undefined operation that runs", options.sanitizes),
                     {"--allow",
                      "KIND",
                      "Do not report this kind, such as smoothstep",
                      [&](Text names) { allowKinds(names, options.allowed); },
                      Option::Count::Repeated,
                      {kFindingKindNames.begin(), kFindingKindNames.end()}}}};
  if (!hasCoverage) return group;
  group.options.push_back(
      action({"--coverage", "FILE", "Write the lines, branches and functions that ran, for lcov", [&](Text path) {
                options.coverageFile = parseWrittenFile(path, "the name of a file to write, such as coverage.info");
              }}));
  return group;
}

OptionGroup reportOptionGroup(ReportOptions& options) {
  using Text = const std::string&;
  return {
      "Reports",
      {action({"--report", "DIR", "Write a page that shows each failure",
               [&](Text path) { options.pageFolder = parsePath(path); }}),
       action({"--junit", "FILE", "Write JUnit XML",
               [&](Text path) {
                 options.junitFile = parseWrittenFile(path, "the name of an XML file to write, such as results.xml");
               }}),
       action({"--summary", "FILE", "Append the result as Markdown, such as to $GITHUB_STEP_SUMMARY", [&](Text path) {
                 options.summaryFile = parseReportFile(path, "the name of a Markdown file, such as summary.md");
               }})}};
}

}  // namespace glshot
