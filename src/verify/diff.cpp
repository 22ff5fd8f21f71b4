#include "verify/diff.h"

#include <algorithm>
#include <array>
#include <map>
#include <unordered_set>

#include "base/file.h"
#include "base/parallel.h"
#include "image/encode.h"
#include "run/plan/collisions.h"
#include "run/plan/folder.h"
#include "run/report/reporters.h"
#include "run/report/terminal.h"
#include "verify/compare_files.h"
#include "verify/report/report_images.h"

namespace glshot {
namespace {

struct Pair {
  std::string name;
  std::array<Path, 2> files;  // expected and actual
  std::optional<Path> absent;
  std::optional<Path> output;
  ImageFormat format = ImageFormat::Png;
  bool drawsEvenIfEqual = false;
};

Pair pairOfFiles(const DiffOptions& options) {
  Pair pair{.name = options.actual, .files = {options.expected, options.actual}, .drawsEvenIfEqual = true};
  if (!options.output) return pair;
  pair.output = options.output;
  if (!pair.output->has_filename() || isFolder(*pair.output)) *pair.output /= options.actual.stem().string() + ".png";
  const std::string extension = pair.output->extension();
  const auto format = imageFormatNamed(std::string_view(extension).substr(extension.empty() ? 0 : 1));
  if (!format)
    throw badInput({}, "-o {}: the name does not say which format to write; end it in .png", pair.output->string());
  pair.format = *format;
  return pair;
}

std::vector<Pair> pairsOfFolders(const DiffOptions& options) {
  if (options.output) requireFolderName(*options.output, "each pair of images needs a file of its own");
  const std::array folders{options.expected, options.actual};
  std::map<Path, std::array<bool, 2>> found;
  for (size_t side = 0; side < 2; ++side) {
    std::vector<std::string> files = listFolder(folders[side]).files;
    Diagnostics warnings;
    keepImages(folders[side], files, warnings);
    printDiagnostics(warnings);
    for (const std::string& file : files) found[file][side] = true;
  }
  if (found.empty()) {
    throw badInput({}, "nothing to compare: \"{}\" and \"{}\" hold no images", folders[0].string(),
                   folders[1].string());
  }
  std::vector<Pair> pairs;
  for (const auto& [name, sides] : found) {
    Pair& pair = pairs.emplace_back(Pair{name, {folders[0] / name, folders[1] / name}});
    if (!sides[0] || !sides[1]) pair.absent = pair.files[sides[0] ? 1 : 0];
    if (options.output) pair.output = (*options.output / name).string() + (name.extension() == ".png" ? "" : ".png");
  }
  return pairs;
}

void refuseReplacingInputs(const std::vector<Pair>& pairs, const Path& typed) {
  std::unordered_set<uint64_t> taken;
  std::unordered_set<uint64_t> inputFolders;
  for (const Pair& pair : pairs) {
    for (const Path& file : pair.files) {
      taken.insert(identityOf(file));
      inputFolders.insert(identityOf(file.parent_path()));
    }
  }
  for (const Pair& pair : pairs) {
    const Path& output = pair.output.value();
    if (!taken.insert(identityOf(output)).second) {
      throw badInput(Location::ofFile(output), "-o would replace this file, which is an input or another output");
    }
    if (output == typed || !inputFolders.contains(identityOf(output.parent_path()))) continue;
    if (auto objection = objectionToReplacing(output, pair.files[1])) throw Error({*objection});
  }
}

// A later run would compare the report's own pictures, and this one would delete or replace those that it was given.
void refuseMixingWithReport(const Path& input, const Path& pageFolder) {
  const Path real = realPath(input);
  const Path images = realPath(pageFolder / kReportImageFolder);
  if (isWithin(images, real) || isWithin(real, images)) {
    throw badInput(Location::ofFile(input), "--report {} would put its pictures among these; use another folder",
                   pageFolder.string());
  }
}

void comparePair(const Pair& pair, const DiffOptions& options, int threads, JobResult& result) {
  const Tolerance& tolerance = options.tolerance;
  const FileComparison found = compareFiles(pair.files, tolerance, threads);
  const bool passed = found.comparison.passed;
  Verdict& verdict = result.verdicts.emplace_back(
      Verdict{pair.name, pair.files[0], passed ? Outcome::Ok : Outcome::Mismatch, found.failure, {}, found.comparison});
  verdict.differingFrame = found.frame;
  if (options.reports.pageFolder && !passed) {
    const auto shown = [&](size_t side) {
      ShownImage image(found.pictures.at(side));
      if (found.stills.at(side)) image.file = found.stills.at(side)->bytes();
      return image;
    };
    writeReportImages(*options.reports.pageFolder, verdict, shown(0), shown(1), tolerance, threads);
  }
  if (pair.output && (pair.drawsEvenIfEqual || !passed)) {
    writeImage(*pair.output, drawDifference(found.pictures[0], found.pictures[1], tolerance, threads),
               {.format = pair.format, .tags = {{"kind", "difference"}}, .threads = threads});
    result.outputs.push_back({{*pair.output}, {0, 1}});
  }
}

void noteAbsent(const Pair& pair, const Path& absent, const ReportOptions& reports, JobResult& result) {
  Verdict& verdict = result.verdicts.emplace_back(
      Verdict{pair.name, pair.files[0], Outcome::Missing, "there is no " + absent.string()});
  verdict.lacksActual = absent == pair.files[1];
  if (reports.pageFolder) writeLoneReportImage(*reports.pageFolder, verdict, pair.files[verdict.lacksActual ? 0 : 1]);
}

PlannedJob plan(const Pair& pair, const ReportOptions& reports) {
  PlannedJob planned{{.input = {pair.files[1]}, .label = pair.files[1], .name = pair.name}};
  if (reports.any()) planned.plan.reads = {identityOf(pair.files[0]), identityOf(pair.files[1])};
  return planned;
}

JobResult judge(const Pair& pair, const Job& job, const DiffOptions& options, int threads) {
  const Clock::time_point start = Clock::now();
  JobResult result{job};
  try {
    if (pair.absent) {
      noteAbsent(pair, *pair.absent, options.reports, result);
    } else {
      comparePair(pair, options, threads, result);
    }
  } catch (const Error& error) {
    result.errors = error.diagnostics();
  }
  result.seconds = secondsSince(start);
  return result;
}

}  // namespace

Status diffInputs(const DiffOptions& options) {
  removeEarlierReports(options.reports);
  const bool areFolders = isFolder(options.expected);
  if (areFolders != isFolder(options.actual)) {
    requireFile(areFolders ? options.actual : options.expected);
    throw badInput({}, "one of \"{}\" and \"{}\" is a folder; give two images or two folders",
                   options.expected.string(), options.actual.string());
  }
  const std::vector<Pair> pairs = areFolders ? pairsOfFolders(options) : std::vector{pairOfFiles(options)};
  if (options.output) refuseReplacingInputs(pairs, *options.output);
  if (const auto& folder = options.reports.pageFolder) {
    for (const Path& input : {options.expected, options.actual}) refuseMixingWithReport(input, *folder);
  }

  Reporters reporters = commonReporters({.json = options.json});
  reporters.push_back(makeVerdictReporter({.files = options.reports, .isDiff = true, .prints = !options.json}));
  Reporting reporting(std::move(reporters));
  std::vector<PlannedJob> jobs;
  jobs.reserve(pairs.size());
  for (const Pair& pair : pairs) jobs.push_back(plan(pair, options.reports));
  reporting.planned(jobs);

  const int cpus = allowedCpus();
  const int threadsEach = std::max(1, cpus / static_cast<int>(pairs.size()));
  std::vector<JobResult> results(pairs.size());
  parallelFor(pairs.size(), cpus, [&](size_t i) { results[i] = judge(pairs[i], jobs[i].job, options, threadsEach); });
  for (const JobResult& result : results) reporting.report(result);
  return reporting.finish();
}

}  // namespace glshot
