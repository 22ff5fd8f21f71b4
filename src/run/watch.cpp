#include "run/watch.h"

#include <poll.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <ctime>
#include <set>

#include "base/child.h"

namespace glshot {
namespace {

constexpr int kPauseMilliseconds = 40;
// Something else may write to a watched folder without a pause.
constexpr int kMostPauses = 25;

int64_t nanosecondsOn(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

std::vector<std::string> keysOf(std::span<const PlannedJob> jobs) {
  std::vector<std::string> keys;
  for (const PlannedJob& planned : jobs) keys.push_back(planned.job.key());
  return keys;
}

constexpr uint32_t kOwnChanges = IN_MOVE_SELF | IN_DELETE_SELF;
constexpr uint32_t kChangesWithin =
    kOwnChanges | IN_MODIFY | IN_CLOSE_WRITE | IN_MOVE | IN_CREATE | IN_DELETE | IN_ATTRIB;

// Follows a path as the system does, and notes each place where a change would make it lead to other bytes.
class Route {
 public:
  void add(const Path& path) {
    linksLeft_ = 40;  // as the kernel has, against a circle of links
    if (const std::optional<Path> end = follow("/", std::filesystem::absolute(path))) {
      std::error_code error;
      const bool isFile = !isFolder(*end);
      if (isFile) events[end->parent_path()] |= kChangesWithin;
      // A file with a second name may be written in another folder.
      if (!isFile || std::filesystem::hard_link_count(*end, error) > 1) events[*end] |= kChangesWithin;
    }
  }

  std::map<Path, uint32_t> events;

 private:
  std::optional<Path> follow(Path at, const Path& path) {
    if (path.is_absolute()) at = "/";
    for (const Path& part : path.relative_path()) {
      if (part.empty() || part == ".") continue;
      events[at] |= kOwnChanges;
      const Path next = part == ".." ? at.parent_path() : at / part;
      std::error_code noLink;
      const Path target = std::filesystem::read_symlink(next, noLink);
      if (noLink == std::errc::invalid_argument) {
        at = next;
        continue;
      }
      events[at] |= kChangesWithin;  // where the link, or what is missing, may be replaced
      const std::optional<Path> end = noLink || linksLeft_-- == 0 ? std::nullopt : follow(at, target);
      if (!end) return std::nullopt;
      at = *end;
    }
    return at;
  }

  int linksLeft_ = 0;
};

}  // namespace

void awaitChangeOf(const StampedFiles& files) {
  std::vector<Path> paths;
  for (const auto& [file, stamp] : files) paths.emplace_back(file);
  for (Watch watch;;) {
    watch.listen(paths);
    watch.settle();
    if (hasChanged(files)) return;
    pollfd waiting{watch.descriptor(), POLLIN};
    poll(&waiting, 1, -1);
  }
}

Watch::Watch() : events_(checked(inotify_init1(IN_CLOEXEC | IN_NONBLOCK), "inotify_init")) {}

void Watch::beginRound(std::span<const PlannedJob> jobs) {
  roundStart_ = nanosecondsOn(CLOCK_REALTIME_COARSE);
  keys_ = keysOf(jobs);
}

bool Watch::isOutdated(std::span<const PlannedJob> jobs) const {
  return keysOf(jobs) != keys_ ||
         std::ranges::any_of(byJob_, [](const auto& job) { return hasChanged(job.second.plan.watched); });
}

void Watch::update(std::span<const PlannedJob> jobs) {
  std::map<std::string, Known> latest;
  for (const auto& [job, plan] : jobs) {
    Known& known = latest[job.key()] = {plan};
    // A plan that crashed lists no files.
    known.plan.watched.try_emplace(job.input.path, stampOf(job.input.path));
    // Another job's edit can change this one's share, or make its outputs collide.
    if (const auto earlier = byJob_.find(job.key()); earlier != byJob_.end()) {
      const Plan& before = earlier->second.plan;
      if (std::tie(before.watched, before.variants, before.errors) ==
          std::tie(known.plan.watched, plan.variants, plan.errors)) {
        known.result = earlier->second.result;
      }
    }
    for (auto& [file, stamp] : known.plan.watched) {
      // A second edit within the same tick of the clock would leave this stamp as it is.
      if (stamp.changedNanoseconds >= roundStart_ && stamp.changedNanoseconds <= nanosecondsOn(CLOCK_REALTIME))
        stamp.bytes = -1;
    }
  }
  byJob_ = std::move(latest);
}

const JobResult* Watch::resultOf(const Job& job) const {
  const std::optional<JobResult>& result = byJob_.at(job.key()).result;
  return result ? &*result : nullptr;
}

void Watch::remember(JobResult result) {
  result.isUnchanged = true;
  Known& known = byJob_.at(result.job.key());
  known.result = std::move(result);
}

void Watch::listen(std::span<const Path> morePaths) {
  std::set<Path> paths(morePaths.begin(), morePaths.end());
  for (const auto& [job, known] : byJob_) {
    for (const auto& [file, stamp] : known.plan.watched) paths.insert(file);
  }
  Route route;
  for (const Path& path : paths) route.add(path);
  for (const auto& [folder, events] : route.events) {
    if (inotify_add_watch(events_.get(), folder.c_str(), events) < 0 && errno == ENOSPC) {
      throw environmentFailure(Location::ofFile(folder),
                               "too many folders to watch; raise fs.inotify.max_user_watches");
    }
  }
}

void Watch::settle() const {
  pollfd waiting{events_.get(), POLLIN};
  std::array<char, 16384> discarded;
  for (int pauses = 0; pauses < kMostPauses && poll(&waiting, 1, kPauseMilliseconds) > 0; ++pauses) {
    while (read(events_.get(), discarded.data(), discarded.size()) > 0) continue;
  }
}

}  // namespace glshot
