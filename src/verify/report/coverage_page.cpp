// Each source file, with its lines marked by whether they ran.
#include "base/atomic_file.h"
#include "run/report/coverage.h"
#include "verify/report/writers.h"

namespace glshot {
namespace {

constexpr std::string_view kCoveragePage =
#include "embedded/coverage.html.inc"
    ;

std::string rowOf(const FileCoverage& file, int line, std::string_view text) {
  std::string_view look;
  std::string note;
  if (const auto found = file.lines.find(line); found != file.lines.end()) {
    int arms = 0;
    int taken = 0;
    for (auto arm = file.branches.lower_bound({line}); arm != file.branches.end() && arm->first[0] == line; ++arm) {
      ++arms;
      taken += arm->second > 0 ? 1 : 0;
    }
    look = found->second == 0 ? "missed" : taken < arms ? "partly" : "ran";
    note = found->second == 0 ? "never" : taken < arms ? fmt::format("{} of {}", taken, arms) : "";
  }
  return fmt::format("<tr class=\"{}\"><td>{}<td>{}<td>{}\n", look, line, note, escapedMarkup(text));
}

std::string tableOf(const FileCoverage& file) {
  std::string rows;
  std::string_view rest = file.text;
  for (int line = 1; !rest.empty(); ++line) {
    const std::string_view text = rest.substr(0, rest.find_first_of("\r\n"));
    rows += rowOf(file, line, text);
    rest.remove_prefix(std::min(rest.size(), text.size() + (rest.substr(text.size()).starts_with("\r\n") ? 2 : 1)));
  }
  return "<div class=\"source\"><table>\n" + rows + "</table></div>\n";
}

}  // namespace

void writeCoveragePage(const Path& path, const Coverage& coverage) {
  std::vector<const FileCoverage*> files;
  std::string list;
  std::string sources;
  for (const auto& [name, file] : coverage.files) {
    files.push_back(&file);
    const std::string title = escapedMarkup(shortNameOf(name));
    const std::string figures = describeCoverage(std::span(files).last(1));
    list += fmt::format("<li><a href=\"#file{}\">{}</a>: {}\n", files.size(), title, figures);
    sources += fmt::format("<h2 id=\"file{}\">{}</h2>\n<p>{}</p>\n{}", files.size(), title, figures, tableOf(file));
  }
  constexpr std::string_view kMark = "/*content*/";
  std::string page(kCoveragePage);
  page.replace(page.find(kMark), kMark.size(),
               fmt::format("<p>{}</p>\n<ul>\n{}</ul>\n{}", describeCoverage(files), list, sources));
  writeFile(path, page);
}

}  // namespace glshot
