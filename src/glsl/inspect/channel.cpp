#include "glsl/inspect/channel.h"

#include <fmt/args.h>

#include <algorithm>
#include <bit>
#include <cassert>

#include "glsl/values.h"

namespace glshot {
namespace {

constexpr size_t kMostMarkWords = size_t{1} << 21U;
// A page stays quick with this many outlines.
constexpr size_t kMostAreas = 4000;

// Runs of marked cells, each joined to an equal one in the row above.
std::vector<Rect> runsOf(const PixelGrid& grid, const std::vector<bool>& marked) {
  std::vector<Rect> areas;
  std::map<std::pair<int, int>, size_t> above;
  for (int y = 0; y < grid.rows(); ++y) {
    std::map<std::pair<int, int>, size_t> here;
    const auto row = marked.begin() + int64_t{y} * grid.columns();
    for (auto from = row, end = row + grid.columns(); (from = std::find(from, end, true)) != end;) {
      const auto to = std::find(from, end, false);
      const std::pair<int, int> run(from - row, to - from);
      if (!above.contains(run)) areas.push_back({run.first, y, run.second, 0});
      ++areas[here[run] = above.contains(run) ? above[run] : areas.size() - 1].height;
      from = to;
    }
    above = std::move(here);
  }
  for (Rect& area : areas) {
    area = intersect({area.x << grid.shift, area.y << grid.shift, area.width << grid.shift, area.height << grid.shift},
                     {0, 0, grid.pixels.width, grid.pixels.height});
  }
  return areas;
}

std::vector<Rect> areasOf(const PixelGrid& grid, std::span<const uint32_t> bits) {
  for (int coarser = 0;; ++coarser) {
    const PixelGrid shown{grid.pixels, grid.shift + coarser};
    std::vector<bool> marked(shown.cells());
    for (size_t cell = 0; cell < grid.cells(); ++cell) {
      if ((bits[cell / 32] >> (cell % 32) & 1U) == 0) continue;
      marked[(cell / grid.columns() >> coarser) * shown.columns() + (cell % grid.columns() >> coarser)] = true;
    }
    std::vector<Rect> areas = runsOf(shown, marked);
    if (areas.size() <= kMostAreas) return areas;
  }
}

Finding findingOf(const FindingSite& site, std::span<const uint32_t> words) {
  Finding finding{site.kind, site.stage, site.where.place(), site.what, site.remedy, site.isRelay, words[0]};
  std::span<const uint32_t> record = words.subspan(4, channel::kRecordWords);
  for (size_t index = 1; index < std::min(words[2], channel::kRecordsOfFinding); ++index) {
    const auto other = words.subspan(4 + index * channel::kRecordWords, channel::kRecordWords);
    if (other[0] < record[0]) record = other;
  }
  std::copy_n(&record[1], 3, finding.first.begin());
  fmt::dynamic_format_arg_store<fmt::format_context> spellings;
  for (size_t index = 0; index < site.operands.size(); ++index) {
    finding.operands.push_back(numberOfWord(site.operands[index], record[4 + index]));
    spellings.push_back(glsl::glslText(*glsl::numericType(site.operands[index]), {&finding.operands.back(), 1}));
  }
  finding.operation = fmt::vformat(site.form, spellings);
  return finding;
}

template <typename Key>
void addCounts(std::map<Key, int64_t>& sums, const std::map<Key, int64_t>& counts) {
  for (const auto& [key, count] : counts) sums[key] += count;
}

}  // namespace

uint32_t ChannelPlan::allocate(size_t count) {
  words = std::max(words, channel::kHeaderWords) + count;
  return words - count;
}

PixelGrid ChannelPlan::gridFor(Size surface) const {
  PixelGrid grid{surface};
  while (inspection.marksPixels && grid.cells() > 1 && grid.wordsOfBits() * findings.size() > kMostMarkWords)
    ++grid.shift;
  return grid;
}

size_t ChannelPlan::wordsFor(const PixelGrid& grid) const {
  if (mapped != nullptr) return words + grid.cells() * (1 + mapped->components());
  return words + (inspection.marksPixels ? grid.wordsOfBits() * findings.size() : 0);
}

double numberOfWord(glsl::Scalar scalar, uint32_t word) {
  if (scalar == glsl::Scalar::Int) return static_cast<int32_t>(word);
  return scalar >= glsl::Scalar::Float ? double{std::bit_cast<float>(word)} : word;
}

std::vector<Finding> takeFindings(const ChannelPlan& plan, const PixelGrid& grid, std::span<uint32_t> words) {
  assert(words.size() >= plan.wordsFor(grid));
  std::vector<Finding> findings;
  for (size_t index = 0; index < plan.findings.size(); ++index) {
    const FindingSite& site = plan.findings[index];
    const std::span<uint32_t> own = words.subspan(site.offset, channel::kFindingWords);
    if (own[0] == 0) continue;
    findings.push_back(findingOf(site, own));
    std::ranges::fill(own, 0);
    if (!plan.inspection.marksPixels) continue;
    const std::span<uint32_t> marks = words.subspan(plan.words + index * grid.wordsOfBits(), grid.wordsOfBits());
    findings.back().areas = areasOf(grid, marks);
    std::ranges::fill(marks, 0);
  }
  return findings;
}

void takeFlags(const ChannelPlan& plan, std::span<uint32_t> words, std::span<int64_t> counts) {
  for (size_t index = 0; index < plan.parts.size(); ++index) {
    if (const auto flag = plan.parts[index].flag) counts[index] += words[*flag / 32] >> (*flag % 32) & 1U;
  }
  for (const CoveredPart& part : plan.parts) {
    if (part.flag) words[*part.flag / 32] = 0;
  }
}

Coverage coverageOf(const ChannelPlan& plan, std::span<const int64_t> counts) {
  Coverage coverage;
  // A choice is known by its rank on its line, which holds for every shader that includes the file.
  std::map<std::pair<const TextFile*, int>, std::map<int, int>> ranks;
  for (size_t index = 0; index < plan.parts.size(); ++index) {
    const CoveredPart& part = plan.parts[index];
    const auto [entry, isNew] = coverage.files.try_emplace(part.where.file->name);
    FileCoverage& file = entry->second;
    if (isNew) file.text = std::string(part.where.file->firstLine - 1, '\n') + part.where.file->text;
    const int line = part.where.line();
    const auto raise = [&](int64_t& count) { count = std::max(count, counts[index]); };
    if (part.kind == CoveredPart::Kind::Line) raise(file.lines[line]);
    if (part.kind == CoveredPart::Kind::Function) raise(file.functions[{line, part.signature}]);
    if (part.kind != CoveredPart::Kind::Arm) continue;
    std::map<int, int>& onLine = ranks[{part.where.file.get(), line}];
    raise(file.branches[{line, onLine.try_emplace(part.choice, onLine.size()).first->second, part.arm}]);
    file.lines.try_emplace(line);
    raise(file.lines[line]);
  }
  return coverage;
}

void Coverage::add(const Coverage& other) {
  for (const auto& [name, counts] : other.files) {
    FileCoverage& sums = files[name];
    if (sums.text.empty()) sums.text = counts.text;
    addCounts(sums.lines, counts.lines);
    addCounts(sums.functions, counts.functions);
    addCounts(sums.branches, counts.branches);
  }
}

}  // namespace glshot
