#include "run/plan/collisions.h"

#include <algorithm>
#include <unordered_map>

#include "base/hash.h"
#include "image/tags.h"
#include "media/video.h"

namespace glshot {
namespace {

namespace fs = std::filesystem;

// Says what is at the paths of a run's outputs. Asking for each of a million frames would take many seconds, and
// listing a huge folder for one picture would too, so it does whichever is less work.
class Lookout {
 public:
  // Call before asking for `count` files of the folder, which ends in a slash.
  void enter(const std::string& folder, int count) {
    constexpr int64_t kListedBytesForOneLookUp = 256;
    listing_ = &listings_[folder];
    if (*listing_ || count * kListedBytesForOneLookUp < stampOf(folder).bytes) return;
    std::error_code error;
    Listing found;
    for (fs::directory_iterator file(folder, error), end; file != end; file.increment(error)) {
      found.emplace(file->path().filename(), file->is_symlink(error) ? fs::file_type::symlink : fs::file_type::regular);
    }
    if (!error || isGone(folder)) *listing_ = std::move(found);
  }

  [[nodiscard]] fs::file_type typeOf(const std::string& path, const std::string& name) const {
    std::error_code missing;
    if (!*listing_) return fs::symlink_status(path, missing).type();
    const auto found = (*listing_)->find(name);
    return found == (*listing_)->end() ? fs::file_type::not_found : found->second;
  }

 private:
  using Listing = std::unordered_map<std::string, fs::file_type>;

  std::unordered_map<std::string, std::optional<Listing>> listings_;
  std::optional<Listing>* listing_ = nullptr;
};

struct Output {
  const std::string& path;
  uint64_t identity = 0;
  uint64_t folder = 0;
  fs::file_type type = fs::file_type::not_found;
  bool hasChosenName = false;
};

template <typename Visit>
void forEachOutput(const PlannedJob& planned, PathUse use, Lookout& lookout, const Visit& visit) {
  const Destination& destination = planned.job.destination;
  if (destination.kind == Destination::Kind::Stream) return;
  for (const VariantPlan& variant : planned.plan.variants) {
    for (const SizePlan& size : variant.sizes) {
      const size_t nameStart = size.path.before.rfind('/') + 1;
      const Path folder = realPath(size.path.before.substr(0, nameStart));
      const std::string prefix = folder / "";
      const uint64_t folderIdentity = hashBytes(folder.native());
      const bool hasChosenName = !destination.spellsOut(size.path);
      const int files = size.path.digits == 0 ? 1 : size.frames.count;
      lookout.enter(prefix, files);
      for (int frame = size.frames.first; frame < size.frames.first + files; ++frame) {
        if (use != PathUse::Output && !variant.hasGolden(frame)) continue;
        const std::string path = size.path.at(frame);
        const std::string name = path.substr(nameStart);
        const fs::file_type type = lookout.typeOf(path, name);
        visit(Output{path, type == fs::file_type::symlink ? identityOf(path) : hashBytes(prefix + name), folderIdentity,
                     type, hasChosenName});
      }
    }
  }
}

std::string describe(const Job& job) {
  std::string text = job.label;
  for (const auto& [sampler, image] : job.textures) text += " over " + image;
  return text;
}

struct Access {
  uint64_t identity = 0;
  bool writes = false;  // so that readers sort first
  uint32_t job = 0;

  auto operator<=>(const Access&) const = default;
};

class CollisionFinder {
 public:
  CollisionFinder(std::span<PlannedJob> jobs, PathUse use, const InputFolders& inputFolders)
      : jobs_(jobs), use_(use), inputFolders_(inputFolders) {}

  std::map<size_t, Diagnostic> find() && {
    for (uint32_t job = 0; job < jobs_.size(); ++job) addAccesses(job);
    std::ranges::sort(accesses_);
    for (size_t first = 0, at = 1; at < accesses_.size(); ++at) {
      if (accesses_[at].identity != accesses_[first].identity) {
        first = at;
        continue;
      }
      blame(accesses_[at], accesses_[first]);
      blame(accesses_[first], accesses_[at]);
    }
    errors_.merge(objections_);
    return std::move(errors_);
  }

 private:
  void addAccesses(uint32_t job) {
    PlannedJob& planned = jobs_[job];
    // Raw files cannot show who wrote them, and a golden is replaced only once it has failed.
    const bool mayObject = use_ == PathUse::Output && planned.job.destination.format != "raw";
    forEachOutput(planned, use_, lookout_, [&](const Output& output) {
      accesses_.push_back({output.identity, true, job});
      if (!mayObject || output.type == fs::file_type::not_found || !output.hasChosenName) return;
      const bool isLink = output.type == fs::file_type::symlink;
      if (isLink ? !inputFolders_.hold(output.path) : !inputFolders_.contains(output.folder)) return;
      const std::optional<Diagnostic> objection = objectionToReplacing(output.path, planned.job.label);
      // Under --watch, moving that file away lets the job go ahead.
      if (objection && objections_.emplace(job, *objection).second)
        planned.plan.watched.emplace(output.path, stampOf(output.path));
    });
    if (use_ == PathUse::Golden) return;
    for (const uint64_t identity : planned.plan.reads) accesses_.push_back({identity, false, job});
  }

  void blame(const Access& writer, const Access& other) {
    if (!writer.writes || errors_.contains(writer.job)) return;
    std::string path;
    forEachOutput(jobs_[writer.job], use_, lookout_, [&](const Output& output) {
      if (output.identity == writer.identity) path = output.path;
    });
    const std::string first = describe(jobs_[std::min(writer.job, other.job)].job);
    const std::string both = other.job == writer.job
                                 ? "two pictures of " + first
                                 : first + " and " + describe(jobs_[std::max(writer.job, other.job)].job);
    const std::string message = other.writes
                                    ? fmt::format("{} would both {} \"{}\"; give them different names", both,
                                                  use_ == PathUse::Golden ? "have the golden" : "write", path)
                                    : fmt::format("\"{}\" would replace a file that {} reads; write it elsewhere", path,
                                                  describe(jobs_[other.job].job));
    errors_[writer.job] = {Status::BadInput, {jobs_[writer.job].job.label}, message};
  }

  std::span<PlannedJob> jobs_;
  PathUse use_;
  const InputFolders& inputFolders_;
  Lookout lookout_;
  std::vector<Access> accesses_;
  std::map<size_t, Diagnostic> errors_;
  std::map<size_t, Diagnostic> objections_;
};

}  // namespace

uint64_t identityOf(const Path& path) { return hashBytes(realPath(path).native()); }

void noteReads(const StampedFiles& files, Plan& plan) {
  std::set<Path> folders;
  for (const auto& [path, stamp] : files) {
    const Path real = realPath(path);
    plan.reads.push_back(hashBytes(real.native()));
    if (stamp != FileStamp{}) folders.insert({Path(path).parent_path(), real.parent_path()});
  }
  std::ranges::sort(plan.reads);
  std::ranges::transform(folders, std::back_inserter(plan.inputFolders), identityOf);
}

std::vector<uint64_t> outputIdentities(const PlannedJob& planned) {
  std::vector<uint64_t> identities;
  Lookout lookout;
  forEachOutput(planned, PathUse::Output, lookout,
                [&](const Output& output) { identities.push_back(output.identity); });
  std::ranges::sort(identities);
  return identities;
}

void refuseCollisions(std::span<PlannedJob> jobs, PathUse use, InputFolders& inputFolders) {
  if (use == PathUse::None) return;
  for (const PlannedJob& planned : jobs) inputFolders.add(planned.plan);
  for (auto& [job, error] : CollisionFinder(jobs, use, inputFolders).find()) {
    jobs[job].plan.variants.clear();
    jobs[job].plan.errors.push_back(std::move(error));
  }
}

bool InputFolders::hold(const Path& path) const {
  return contains(identityOf(path.parent_path())) || contains(identityOf(realPath(path).parent_path()));
}

std::optional<Diagnostic> objectionToReplacing(const Path& path, const std::string& input) {
  if (stampOf(path).bytes == 0 || isFolder(path) || !readTags(path).empty() || isSealedVideo(path)) return std::nullopt;
  return Diagnostic{
      Status::BadInput,
      {input},
      fmt::format("\"{}\" lies among the inputs and was not written by glshot, or was changed since, so it "
                  "is not replaced; write to another folder, or delete it",
                  path.string())};
}

}  // namespace glshot
