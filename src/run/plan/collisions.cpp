#include "run/plan/collisions.h"

#include <algorithm>
#include <map>

#include "base/hash.h"

namespace glshot {
namespace {

namespace fs = std::filesystem;

// Calls visit(identity, path). A series lies in one folder, which is resolved once.
template <typename Visit>
void forEachOutput(const PlannedJob& planned, const Visit& visit) {
  if (planned.job.destination.kind == Destination::Kind::Stream) return;
  for (const VariantPlan& variant : planned.plan.variants) {
    for (const SizePlan& sizePlan : variant.sizes) {
      const size_t nameStart = sizePlan.path.before.rfind('/') + 1;
      const std::string folder = realPath(sizePlan.path.before.substr(0, nameStart) + ".") / "";
      std::error_code error;
      const bool folderExists = fs::exists(folder, error);
      const int files = sizePlan.path.digits == 0 ? 1 : sizePlan.frames.count;
      for (int index = 0; index < files; ++index) {
        const std::string path = sizePlan.path.at(sizePlan.frames.first + index);
        const bool isLink = folderExists && fs::is_symlink(path, error);
        visit(isLink ? identityOf(path) : hashBytes(folder + path.substr(nameStart)), path);
      }
    }
  }
}

std::string pathWithIdentity(const PlannedJob& planned, uint64_t wanted) {
  std::string found;
  forEachOutput(planned, [&](uint64_t identity, const std::string& path) {
    if (identity == wanted) found = path;
  });
  return found;
}

std::string describe(const Job& job) {
  std::string text = job.label;
  for (const auto& [sampler, image] : job.textures) text += " over " + image;
  return text;
}

struct Use {
  uint64_t identity = 0;
  bool writes = false;  // so that readers sort first
  uint32_t job = 0;

  auto operator<=>(const Use&) const = default;
};

Diagnostic explain(std::span<const PlannedJob> jobs, const Use& earlier, const Use& writer, bool writes) {
  const Job& job = jobs[writer.job].job;
  const std::string path = pathWithIdentity(jobs[writer.job], writer.identity);
  const std::string other = describe(jobs[earlier.job].job);
  std::string message;
  if (!earlier.writes) {
    message = fmt::format("\"{}\" would replace a file that {} reads; write it elsewhere", path, other);
  } else {
    const std::string both = earlier.job == writer.job ? fmt::format("two pictures of {}", other)
                                                       : fmt::format("{} and {}", other, describe(job));
    message = fmt::format("{} would both {} \"{}\"; give them different names", both,
                          writes ? "write" : "have the golden", path);
  }
  return {Status::BadInput, {job.label}, message};
}

}  // namespace

Path realPath(const Path& path) {
  std::error_code error;
  const Path absolute = fs::absolute(path, error);
  const Path real = fs::weakly_canonical(absolute, error);
  return error ? absolute.lexically_normal() : real;
}

uint64_t identityOf(const Path& path) { return hashBytes(realPath(path).native()); }

std::vector<uint64_t> outputIdentities(const PlannedJob& planned) {
  std::vector<uint64_t> identities;
  forEachOutput(planned, [&](uint64_t identity, const std::string&) { identities.push_back(identity); });
  std::ranges::sort(identities);
  return identities;
}

std::vector<Collision> findCollisions(std::span<const PlannedJob> jobs, bool writes) {
  std::vector<Use> uses;
  for (uint32_t job = 0; job < jobs.size(); ++job) {
    forEachOutput(jobs[job], [&](uint64_t identity, const std::string&) { uses.push_back({identity, true, job}); });
    if (!writes) continue;
    for (const uint64_t identity : jobs[job].plan.reads) uses.push_back({identity, false, job});
  }
  std::ranges::sort(uses);

  std::map<size_t, Diagnostic> errors;
  for (size_t at = 1; at < uses.size(); ++at) {
    const Use& use = uses[at];
    if (use.writes && uses[at - 1].identity == use.identity && !errors.contains(use.job)) {
      errors[use.job] = explain(jobs, uses[at - 1], use, writes);
    }
  }
  std::vector<Collision> collisions;
  collisions.reserve(errors.size());
  for (auto& [job, failure] : errors) collisions.push_back({job, std::move(failure)});
  return collisions;
}

}  // namespace glshot
