#include "runtime/platform/host_memory.h"

#include <unistd.h>

#include "utests/scratch.h"

/* Each script runs in sys/fs/cgroup. A limit of zero stands for the machine's memory. */
static const struct {
    const char *groups, *script;
    uint64_t limit;
} systems[] = {
    {"0::/\n", "echo 5000000 >memory.max", 5000000},
    {"0::/a/b/c\n",
     "mkdir -p a/b/c; echo max >a/b/c/memory.max; echo 700 >a/b/memory.max; echo 900 >a/memory.max", 700},
    {"5:cpu:/\n4:memory:/docker/1f\n0::/\n", "mkdir memory; echo 800 >memory/memory.limit_in_bytes", 800},
    {"4:memory:/\n", "mkdir memory; echo 9223372036854771712 >memory/memory.limit_in_bytes", 0},
    {"0::/a\n", "mkdir a b; echo max >a/memory.max; echo 100 >b/memory.max", 0},
};

LOOP_TEST(the_tightest_control_group_limits_the_memory, ARRAY_SIZE(systems))
{
    uint64_t machine = (uint64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);

    ck_assert_int_eq(
        shell("mkdir -p proc/self sys/fs/cgroup; cd sys/fs/cgroup; %s", systems[_i].script).status, 0);
    ck_assert_uint_eq(host_memory_bytes("."), machine);
    write_text_file("proc/self/cgroup", systems[_i].groups);
    ck_assert_uint_eq(host_memory_bytes("."), systems[_i].limit ? systems[_i].limit : machine);
}
