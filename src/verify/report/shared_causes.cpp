#include "verify/report/shared_causes.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"

namespace glshot {
namespace {

constexpr size_t kFewestReaders = 3;
constexpr size_t kMostCauses = 3;
constexpr size_t kMostFilesNamed = 3;

using SceneSet = std::set<std::string>;
// For each file, the failing scenes that read it.
using Suspects = std::map<std::string, SceneSet>;

// Gives a file one name, by however many paths and links the scenes reach it.
class FileNames {
 public:
  const std::string& of(const std::string& path) {
    const auto [known, isNew] = names_.try_emplace(path);
    if (!isNew) return known->second;
    const Path real = realPath(path);
    return known->second = isWithin(real, here_) || Path(path).is_relative() ? real.lexically_proximate(here_) : real;
  }

 private:
  Path here_ = realPath(".");
  std::unordered_map<std::string, std::string> names_;
};

// Takes the files with the most readers out of `suspects`, and those readers too.
SharedCause takeLikeliest(Suspects& suspects) {
  const SceneSet readers =
      std::ranges::max_element(suspects, {}, [](const auto& one) { return one.second.size(); })->second;
  SharedCause cause{.readers = readers.size()};
  for (auto& [file, scenes] : suspects) {
    if (scenes == readers) cause.files.push_back(file);
    std::erase_if(scenes, [&](const std::string& scene) { return readers.contains(scene); });
  }
  return cause;
}

}  // namespace

std::string SharedCause::describe(const std::function<std::string(const std::string&)>& quote) const {
  std::vector<std::string> names;
  for (const std::string& file : std::span(files).first(std::min(files.size(), kMostFilesNamed)))
    names.push_back(quote(file));
  if (files.size() > names.size()) names.push_back(counted(files.size() - names.size(), "other file"));
  const std::string last = names.back();
  names.pop_back();
  return fmt::format("{} failing scenes read {}{}, and no passing scene does",
                     readers == failing ? fmt::format("all {}", failing) : fmt::format("{} of {}", readers, failing),
                     names.empty() ? "" : join(names, ", ") + " and ", last);
}

void CauseFinder::planned(std::span<const PlannedJob> jobs) {
  for (const auto& [job, plan] : jobs) {
    std::vector<std::string>& files = filesByJob_[job.key()];
    for (const auto& [path, stamp] : plan.watched) {
      if (stamp != FileStamp{}) files.push_back(path);  // the others were only looked for
    }
  }
}

// A missing or damaged golden, or a failure of the machine, says nothing about the scene's files either way.
void CauseFinder::add(const JobResult& result) {
  const auto has = [&](Outcome outcome) { return std::ranges::count(result.verdicts, outcome, &Verdict::outcome) > 0; };
  const auto passed = [](const Verdict& one) { return one.outcome == Outcome::Ok && one.update == Update::None; };
  if (has(Outcome::Mismatch) || highestStatus(result.errors) == Status::BadInput) {
    failing_.emplace_back(result.job.key(), result.job.label);
  } else if (result.errors.empty() && std::ranges::any_of(result.verdicts, passed)) {
    passing_.push_back(result.job.key());
  }
}

std::vector<SharedCause> CauseFinder::find() const {
  if (failing_.size() < kFewestReaders) return {};
  FileNames names;
  Suspects suspects;
  SceneSet failingScenes;
  for (const auto& [key, scene] : failing_) {
    failingScenes.insert(scene);
    for (const std::string& path : filesByJob_.at(key)) suspects[names.of(path)].insert(scene);
  }
  for (const std::string& key : passing_) {
    for (const std::string& path : filesByJob_.at(key)) suspects.erase(names.of(path));
  }
  std::vector<SharedCause> causes;
  while (causes.size() < kMostCauses) {
    std::erase_if(suspects, [](const auto& one) { return one.second.size() < kFewestReaders; });
    if (suspects.empty()) break;
    causes.emplace_back(takeLikeliest(suspects)).failing = failingScenes.size();
  }
  return causes;
}

}  // namespace glshot
