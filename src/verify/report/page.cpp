#include <nlohmann/json.hpp>
#include <set>

#include "base/atomic_file.h"
#include "verify/report/report_images.h"
#include "verify/report/writers.h"

namespace glshot {
namespace {

using PageData = nlohmann::json;

constexpr std::string_view kPage =
#include "embedded/report.html.inc"
    ;
constexpr std::string_view kStyle =
#include "embedded/report.css.inc"
    ;
constexpr std::string_view kScript =
#include "embedded/viewer.js.inc"
// These use what the viewer defines, and the last starts the page.
#include "embedded/gestures.js.inc"
#include "embedded/pixels.js.inc"
#include "embedded/report.js.inc"
    ;

PageData dataOf(const PixelMark& mark) {
  PageData areas = PageData::array();
  for (const Rect& area : mark.areas) areas.push_back({area.x, area.y, area.width, area.height});
  return {{"pixel", {mark.pixel.x, mark.pixel.y}}, {"areas", areas}, {"text", mark.text}, {"wanted", mark.wanted}};
}

PageData dataOf(const Result& result) {
  const Verdict& verdict = result.verdict;
  PageData entry{{"name", verdict.name}, {"input", result.input}, {"kind", labelOf(result.kind)}};
  if (!isFailure(result.kind)) return entry;
  entry["message"] = verdict.message;
  if (!result.command.empty()) entry["command"] = result.command;
  if (!result.obstacle.empty()) entry["obstacle"] = result.obstacle;
  if (verdict.comparison && !verdict.comparison->passed) {
    entry["amount"] = verdict.differingFrame ? fmt::format("from frame {}", *verdict.differingFrame)
                                             : describeBriefly(*verdict.comparison);
    entry["hasTour"] = verdict.comparison->bounds.width > 0;
  }
  for (const PixelMark& mark : verdict.marks) entry["marks"].push_back(dataOf(mark));
  if (verdict.hasReportImages)
    entry.update({{"stem", reportStem(verdict.name)}, {"pictures", reportPicturesOf(verdict)}});
  return entry;
}

PageData dataOf(const Results& results) {
  PageData data{{"title", results.title},
                {"summary", results.tally.headline()},
                {"expectedLabel", results.isDiff ? "expected" : "golden"},
                {"hasCoverage", results.hasCoverage},
                {"hints", PageData::array()},
                {"entries", PageData::array()}};
  for (const SharedCause& cause : results.causes) data["hints"].push_back(cause.describe());
  for (const auto& [colour, meaning] : differenceLegend()) data["legend"].push_back({colour, meaning});
  for (const ResultKind kind : kResultKinds) {
    for (const Result& result : results.all) {
      if (result.kind == kind) data["entries"].push_back(dataOf(result));
    }
  }
  return data;
}

// Inside a script element, "</script>" and "<!--" are markup even within a JSON string.
std::string scriptText(const PageData& data) {
  std::string text;
  for (const char letter : data.dump(-1, ' ', false, PageData::error_handler_t::replace)) {
    letter == '<' ? text += "\\u003c" : text += letter;
  }
  return text;
}

void removeStaleImages(const Path& folder, const Results& results) {
  std::set<std::string> current;
  for (const Result& result : results.all) {
    if (isFailure(result.kind) && result.verdict.hasReportImages) current.merge(reportFilesOf(result.verdict));
  }
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    const Path& file = entry->path();
    if (!current.contains(file.filename()) && isReportFile(file)) std::filesystem::remove(file, error);
  }
}

}  // namespace

void writePage(const Path& index, const Results& results) {
  std::string page(kPage);
  const auto fill = [&](std::string_view mark, std::string_view text) {
    page.replace(page.find(mark), mark.size(), text);
  };
  fill("/*style*/", kStyle);
  fill("/*script*/", kScript);
  fill("/*data*/", scriptText(dataOf(results)));  // last, since names may look like marks
  writeFile(index, page);
  removeStaleImages(index.parent_path() / kReportImageFolder, results);
}

}  // namespace glshot
