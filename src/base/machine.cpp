#include "base/machine.h"

#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <fstream>
#include <numeric>

#include "base/text.h"

namespace glshot {
namespace {

namespace fs = std::filesystem;

// Version 2 of cgroups has both numbers in one file, and version 1 has a file for each.
int cpusOfGroup(const fs::path& group) {
  double quota = 0;
  double period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? static_cast<int>(std::ceil(quota / period)) : INT_MAX;
}

// Any ancestor may set the quota. A container has only a part of the tree mounted, so the path's start may be missing.
int cpusOfGroupAndAncestors(const fs::path& mount, const fs::path& group) {
  fs::path inside = group.relative_path();
  std::error_code ignored;
  while (!inside.empty() && !fs::exists(mount / inside, ignored)) {
    inside = std::accumulate(std::next(inside.begin()), inside.end(), fs::path(), std::divides());
  }
  int cpus = cpusOfGroup(mount);
  for (; !inside.empty(); inside = inside.parent_path()) cpus = std::min(cpus, cpusOfGroup(mount / inside));
  return cpus;
}

}  // namespace

int cgroupCpus(const fs::path& root) {
  const fs::path mounts = root / "sys/fs/cgroup";
  int cpus = INT_MAX;
  std::ifstream groups(root / "proc/self/cgroup");
  // Each line is "NUMBER:CONTROLLERS:PATH", where version 2 has no controllers.
  for (std::string number, controllers, group;
       std::getline(groups, number, ':') && std::getline(groups, controllers, ':') && std::getline(groups, group);) {
    if (controllers.empty()) cpus = std::min(cpus, cpusOfGroupAndAncestors(mounts, group));
    if (std::ranges::count(split(controllers, ','), "cpu") > 0)
      cpus = std::min(cpus, cpusOfGroupAndAncestors(mounts / "cpu", group));
  }
  return cpus;
}

bool canOpenGpu(const fs::path& root) {
  const auto opens = [](const fs::path& device) { return access(device.c_str(), R_OK | W_OK) == 0; };
  std::error_code absent;
  for (const fs::directory_entry& device : fs::directory_iterator(root / "dev/dri", absent)) {
    if (device.path().filename().string().starts_with("renderD") && opens(device)) return true;
  }
  return opens(root / "dev/nvidiactl");
}

}  // namespace glshot
