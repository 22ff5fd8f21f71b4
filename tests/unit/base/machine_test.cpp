#include "base/machine.h"

#include <gtest/gtest.h>

#include <climits>

#include "support/scratch.h"

namespace glshot {
namespace {

void setOldQuota(const Scratch& root, const Path& group, std::string_view microseconds) {
  root.write("sys/fs/cgroup/cpu" / group / "cpu.cfs_quota_us", microseconds);
  root.write("sys/fs/cgroup/cpu" / group / "cpu.cfs_period_us", "100000\n");
}

TEST(Machine, TheLeastQuotaOfAnyAncestorCountsInVersion1) {
  const Scratch root;
  root.write("proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/slurm/job/step\n0::/\n");
  setOldQuota(root, "", "-1\n");
  setOldQuota(root, "other", "100000\n");
  setOldQuota(root, "slurm/job/step", "-1\n");
  EXPECT_EQ(cgroupCpus("."), INT_MAX);
  setOldQuota(root, "slurm", "800000\n");
  setOldQuota(root, "slurm/job", "250000\n");
  EXPECT_EQ(cgroupCpus("."), 3);
}

TEST(Machine, AContainerSeesOnlyTheEndOfItsPath) {
  const Scratch root;
  root.write("proc/self/cgroup", "1:cpu:/docker/1f3a/inner\n");
  setOldQuota(root, "", "400000\n");
  EXPECT_EQ(cgroupCpus("."), 4);
  setOldQuota(root, "inner", "200000\n");
  EXPECT_EQ(cgroupCpus("."), 2);
}

TEST(Machine, TheLeastQuotaOfAnyAncestorCountsInVersion2) {
  const Scratch root;
  root.write("proc/self/cgroup", "0::/a/b\n");
  root.write("sys/fs/cgroup/a/b/cpu.max", "max 100000\n");
  root.write("sys/fs/cgroup/a/cpu.max", "500000 100000\n");
  EXPECT_EQ(cgroupCpus("."), 5);
}

TEST(Machine, AGpuHasARenderNode) {
  const Scratch root;
  EXPECT_FALSE(canOpenGpu("."));
  root.write("dev/dri/card0", "");
  EXPECT_FALSE(canOpenGpu("."));
  root.write("dev/dri/renderD129", "");
  EXPECT_TRUE(canOpenGpu("."));
}

}  // namespace
}  // namespace glshot
