#include "run/report/coverage.h"

#include <algorithm>

#include "base/atomic_file.h"
#include "run/report/terminal.h"

namespace glshot {
namespace {

template <typename Counts>
size_t countRun(const Counts& counts) {
  return std::ranges::count_if(counts, [](const auto& entry) { return entry.second > 0; });
}

// lcov tells functions apart by their names, so overloads keep their parameters.
std::string functionsOf(const FileCoverage& file) {
  std::map<std::string, int> uses;
  const auto bare = [](const std::string& signature) { return signature.substr(0, signature.find('(')); };
  for (const auto& [function, count] : file.functions) {
    ++uses[bare(function.second)];
    ++uses[function.second];
  }
  std::string places;
  std::string counts;
  for (const auto& [function, count] : file.functions) {
    const auto& [line, signature] = function;
    const std::string name = uses[bare(signature)] == 1 ? bare(signature)
                             : uses[signature] == 1     ? signature
                                                        : fmt::format("{}@{}", signature, line);
    places += fmt::format("FN:{},{}\n", line, name);
    counts += fmt::format("FNDA:{},{}\n", count, name);
  }
  return fmt::format("{}{}FNF:{}\nFNH:{}\n", places, counts, file.functions.size(), countRun(file.functions));
}

std::string recordOf(const Path& source, const FileCoverage& file) {
  std::string text = fmt::format("TN:\nSF:{}\n{}", source.string(), functionsOf(file));
  for (const auto& [branch, count] : file.branches) {
    const auto [line, choice, arm] = branch;
    text += fmt::format("BRDA:{},{},{},{}\n", line, choice, arm, file.lines.at(line) > 0 ? std::to_string(count) : "-");
  }
  text += fmt::format("BRF:{}\nBRH:{}\n", file.branches.size(), countRun(file.branches));
  for (const auto& [line, count] : file.lines) text += fmt::format("DA:{},{}\n", line, count);
  return text + fmt::format("LF:{}\nLH:{}\nend_of_record\n", file.lines.size(), countRun(file.lines));
}

class CoverageReporter : public Reporter {
 public:
  CoverageReporter(Path file, bool isJson) : file_(std::move(file)), ownsOutput_(!isJson) {}

  void planned(std::span<const PlannedJob> jobs) override {
    for (const auto& [job, plan] : jobs) {
      if (job.destination.kind == Destination::Kind::Stream) ownsOutput_ = false;
    }
    if (isReadByRun(file_, jobs))
      throw badInput(Location::ofFile(file_), "--coverage would replace a file that the run reads; name an .info file");
  }

  void finish(const RunSummary& summary) override {
    std::string records;
    std::vector<const FileCoverage*> files;
    for (const auto& [name, file] : summary.coverage.files) {
      records += recordOf(sourceOf(name, file), file);
      files.push_back(&file);
    }
    writeFile(file_, records);
    (ownsOutput_ ? printResult
                 : printNotice)(fmt::format("coverage: {}; see {}", describeCoverage(files), file_.string()));
  }

 private:
  // Code that has no file of its own, such as a pass of a Shadertoy export, is given one for lcov's tools to show.
  [[nodiscard]] Path sourceOf(std::string name, const FileCoverage& file) const {
    std::error_code ignored;
    if (std::filesystem::is_regular_file(name, ignored) && name.find('\n') == std::string::npos) return name;
    std::ranges::replace_if(
        name, [](char letter) { return letter == '/' || letter == '\n'; }, '_');
    const Path copy = file_.string() + "-sources/" + name + ".glsl";
    writeFile(copy, file.text);
    return realPath(copy);
  }

  Path file_;
  bool ownsOutput_;  // standard output carries neither pictures nor JSON
};

}  // namespace

std::string describeCoverage(std::span<const FileCoverage* const> files) {
  const auto describe = [&](auto FileCoverage::*counts, std::string_view things) {
    size_t run = 0;
    size_t all = 0;
    for (const FileCoverage* file : files) {
      run += countRun(file->*counts);
      all += (file->*counts).size();
    }
    // Rounded down, so that 100% means all.
    return fmt::format("{} of {} {}{}", run, all, things, all == 0 ? "" : fmt::format(" ({}%)", 100 * run / all));
  };
  return fmt::format("{}, {}, {}", describe(&FileCoverage::lines, "lines"),
                     describe(&FileCoverage::branches, "branches"), describe(&FileCoverage::functions, "functions"));
}

std::string shortNameOf(const std::string& coveredFile) {
  return Path(coveredFile).is_absolute() ? Path(coveredFile).lexically_proximate(realPath(".")).string() : coveredFile;
}

std::unique_ptr<Reporter> makeCoverageReporter(const Path& file, bool isJson) {
  return std::make_unique<CoverageReporter>(file, isJson);
}

}  // namespace glshot
