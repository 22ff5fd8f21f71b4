// Markdown for a CI job's page or a pull request's comment.
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "run/report/json.h"
#include "verify/report/writers.h"

namespace glshot {
namespace {

// With these, a summary stays far below the 65,536 characters of a comment on GitHub.
constexpr size_t kMostOfAKind = 10;
constexpr size_t kMostTextBytes = 200;

std::string_view headingOf(ResultKind kind) {
  switch (kind) {
    case ResultKind::Finding: return "Findings";
    case ResultKind::Expect: return "Failed an expect";
    case ResultKind::Resized: return "Changed size";
    case ResultKind::Changed: return "Changed";
    case ResultKind::Unclaimed: return "Unclaimed goldens";
    case ResultKind::Error: return "Errors";
    case ResultKind::Missing: return "Missing goldens";
    case ResultKind::Added: return "Added";
    case ResultKind::Removed: return "Removed";
    case ResultKind::Updated: return "Updated";
    case ResultKind::Skipped:
    case ResultKind::Ok: break;
  }
  return "";
}

// Names often differ only at their ends, so the middle goes.
std::string withoutMiddle(const std::string& text) {
  if (text.size() <= kMostTextBytes) return text;
  const auto startOfLetter = [&](size_t at) {
    while ((static_cast<unsigned char>(text[at]) & 0xC0U) == 0x80U) --at;
    return at;
  };
  return text.substr(0, startOfLetter(kMostTextBytes / 2)) + "…" +
         text.substr(startOfLetter(text.size() - kMostTextBytes / 2));
}

// Only in a code span is text safe from markup, links, @mentions and #references alike. It must stay on one line.
std::string codeSpan(const std::string& raw) {
  std::string text = withoutMiddle(validUtf8(raw));
  std::ranges::replace_if(
      text, [](unsigned char byte) { return byte < ' '; }, ' ');
  std::string fence = "`";
  while (text.find(fence) != std::string::npos) fence += '`';
  // Markdown drops one space from each end.
  return fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 || text.starts_with(' ') ? " " : "", text);
}

// Empty where the heading says all.
std::string detailOf(const Result& result) {
  const Verdict& verdict = result.verdict;
  const bool differs = result.kind == ResultKind::Changed || result.kind == ResultKind::Resized;
  if (differs && verdict.comparison && !verdict.differingFrame) return ": " + describeBriefly(*verdict.comparison);
  if (!differs && result.kind != ResultKind::Expect && result.kind != ResultKind::Error) return "";
  return ": " + codeSpan(verdict.message.substr(0, verdict.message.find('\n')));
}

std::string sectionOf(ResultKind kind, const Results& results) {
  const size_t count = results.tally.count(kind);
  if (count == 0 || headingOf(kind).empty()) return "";
  std::string text = fmt::format("**{} ({})**\n\n", headingOf(kind), count);
  size_t listed = 0;
  for (const Result& result : results.all) {
    if (result.kind == kind && listed++ < kMostOfAKind)
      text += fmt::format("- {}{}\n", codeSpan(result.verdict.name), detailOf(result));
  }
  if (count > kMostOfAKind) text += fmt::format("- and {} more\n", count - kMostOfAKind);
  return text + "\n";
}

}  // namespace

void appendSummary(const Path& file, const Results& results) {
  // What the file holds may lack its last line break.
  std::string text = stampOf(file).bytes > 0 ? "\n" : "";
  text += fmt::format("### {}: {}\n\n", results.title, results.tally.headline());
  for (const SharedCause& cause : results.causes) text += fmt::format("Hint: {}.\n\n", cause.describe(codeSpan));
  for (const ResultKind kind : kResultKinds) text += sectionOf(kind, results);

  std::error_code ignored;  // opening says why
  std::filesystem::create_directories(file.parent_path(), ignored);
  // In one write, so that shards can share the file.
  Descriptor out(open(file.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
  if (!out || !writeAll(out.get(), text) || close(out.release()) != 0) {
    throw environmentFailure(Location::ofFile(file), "cannot write the file: {}", std::strerror(errno));
  }
}

}  // namespace glshot
