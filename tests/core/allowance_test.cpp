#include "core/support/allowance.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <map>

#include "tests/support/paths.hpp"

namespace mdcbench::testing {
namespace {

/// `files` are below sys/fs/cgroup.
Allowance allowance_of(const std::string& groups, const std::map<std::string, std::string>& files) {
    const TemporaryFolder root;
    root.write("proc/self/cgroup", groups);
    for (const auto& [name, content] : files) root.write("sys/fs/cgroup/" + name, content + "\n");
    return control_group_allowance(root.path());
}

TEST(ControlGroups, ASlurmJobOfVersionOneIsLimitedByAGroupAboveItsOwn) {
    const std::string none = "9223372036854771712";
    const Allowance allowance = allowance_of(
        "11:memory:/slurm/uid_7/job_42/step_batch\n4:cpu,cpuacct:/system.slice\n1:name=systemd:/other\n0::/"
        "other\n",
        {{"memory/memory.limit_in_bytes", none},
         {"memory/slurm/uid_7/job_42/memory.limit_in_bytes", "4000"},
         {"memory/slurm/uid_7/job_42/step_batch/memory.limit_in_bytes", none},
         {"memory/slurm/uid_7/job_43/memory.limit_in_bytes", "1"},
         {"cpu,cpuacct/system.slice/cpu.cfs_quota_us", "-1"},
         {"cpu,cpuacct/system.slice/cpu.cfs_period_us", "100000"}});
    EXPECT_EQ(allowance.bytes, 4000);
    EXPECT_TRUE(std::isinf(allowance.cores));
}

TEST(ControlGroups, AContainerSeesItsOwnGroupAtTheTop) {
    const Allowance one = allowance_of("5:memory:/docker/abc\n3:cpu,cpuacct:/docker/abc\n",
                                       {{"memory/memory.limit_in_bytes", "5000"},
                                        {"cpu,cpuacct/cpu.cfs_quota_us", "150000"},
                                        {"cpu,cpuacct/cpu.cfs_period_us", "100000"}});
    EXPECT_EQ(one.bytes, 5000);
    EXPECT_EQ(one.cores, 1.5);
    const Allowance two = allowance_of("0::/\n", {{"memory.max", "6000"}, {"cpu.max", "200000 50000"}});
    EXPECT_EQ(two.bytes, 6000);
    EXPECT_EQ(two.cores, 4);
}

TEST(ControlGroups, TheTightestLimitOfVersionTwoCounts) {
    const Allowance allowance = allowance_of("0::/pods/a:b\n", {{"pods/memory.max", "max"},
                                                                {"pods/cpu.max", "50000 100000"},
                                                                {"pods/a:b/memory.max", "7000"},
                                                                {"pods/a:b/cpu.max", "max 100000"}});
    EXPECT_EQ(allowance.bytes, 7000);
    EXPECT_EQ(allowance.cores, 0.5);
}

TEST(ControlGroups, WhatCannotBeReadIsNoLimit) {
    for (const Allowance& allowance :
         {control_group_allowance(TemporaryFolder().path()), allowance_of("odd", {}),
          allowance_of("0::/\n", {{"memory.max", ""}, {"cpu.max", "x"}})}) {
        EXPECT_TRUE(std::isinf(allowance.bytes));
        EXPECT_TRUE(std::isinf(allowance.cores));
    }
}

}  // namespace
}  // namespace mdcbench::testing
