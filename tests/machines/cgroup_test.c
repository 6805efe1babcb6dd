/* A container's limits, read from a mock of its files. */
#include "base/text.h"
#include "run/machine.h"
#include "support/scratch.h"
#include "support/test.h"

static void version_2_gives_the_tightest_limit_on_the_way_up(void **state) {
    (void)state;
    scratch_write("v2/proc/self/cgroup", "0::/pods/one/job\n");
    scratch_write("v2/sys/fs/cgroup/pods/one/job/cpu.max", "max 100000\n");
    scratch_write("v2/sys/fs/cgroup/pods/one/job/memory.max", "2000000000\n");
    scratch_write("v2/sys/fs/cgroup/pods/one/cpu.max", "75000 50000\n");
    scratch_write("v2/sys/fs/cgroup/pods/one/memory.max", "max\n");
    scratch_write("v2/sys/fs/cgroup/pods/cpu.max", "800000 100000\n");
    scratch_write("v2/sys/fs/cgroup/pods/other/cpu.max", "1000 100000\n");
    cgroup_limits limits = cgroup_limits_read(scratch_path("v2"));
    assert_near(limits.cores, 1.5, 0);
    assert_near(limits.memory_bytes, 2e9, 0);
    assert_int_equal(machine_cores(scratch_path("v2")),
                     machine_cores(scratch_path("no")) > 1 ? 2 : 1);
}

static void a_part_of_a_core_is_one_job(void **state) {
    (void)state;
    scratch_write("half/proc/self/cgroup", "0::/\n");
    scratch_write("half/sys/fs/cgroup/cpu.max", "50000 100000\n");
    assert_near(cgroup_limits_read(scratch_path("half")).cores, 0.5, 0);
    assert_int_equal(machine_cores(scratch_path("half")), 1);
}

static void version_1_may_mount_the_group_itself(void **state) {
    (void)state;
    scratch_write("v1/proc/self/cgroup",
                  "5:cpuset:/\n4:memory:/docker/ab\n2:cpu,cpuacct:/docker/ab\n0::/\n");
    scratch_write("v1/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "300000\n");
    scratch_write("v1/sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    scratch_write("v1/sys/fs/cgroup/memory/docker/ab/memory.limit_in_bytes", "500000000\n");
    cgroup_limits limits = cgroup_limits_read(scratch_path("v1"));
    assert_near(limits.cores, 3, 0);
    assert_near(limits.memory_bytes, 5e8, 0);
}

static void missing_or_odd_files_set_no_limit(void **state) {
    (void)state;
    assert_true(isinf(cgroup_limits_read(scratch_path("no")).cores));
    scratch_write("odd/proc/self/cgroup", "nonsense\n\n1:cpu:/\n0::/a\n0::");
    scratch_write("odd/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    scratch_write("odd/sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    scratch_write("odd/sys/fs/cgroup/a/cpu.max", "100000 0\n");
    scratch_write("odd/sys/fs/cgroup/memory.max", "");
    cgroup_limits limits = cgroup_limits_read(scratch_path("odd"));
    assert_true(isinf(limits.cores) && isinf(limits.memory_bytes));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_2_gives_the_tightest_limit_on_the_way_up),
        cmocka_unit_test(a_part_of_a_core_is_one_job),
        cmocka_unit_test(version_1_may_mount_the_group_itself),
        cmocka_unit_test(missing_or_odd_files_set_no_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
