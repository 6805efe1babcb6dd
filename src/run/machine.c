#include "run/machine.h"

#include <math.h>
#include <sched.h>
#include <string.h>
#include <sys/resource.h>

#include "base/file.h"

enum {
    MOST_FILE_BYTES = 64 * 1024,
    LEAST_DESCRIPTORS = 24 /* for a task, its workers and the game; each further task adds one */
};

/* The number at `index` in one of a group's files. INFINITY for "max", -1 or no such file. */
static double read_limit(const char *group, const char *name, int index) {
    char *path = string_format("%s/%s", group, name);
    text content = {0};
    struct error ignored;
    double value = 0;
    char *next = file_read(path, MOST_FILE_BYTES, &content, &ignored) ? content.items : NULL;
    for (int i = 0; next && i <= index; i++) value = strtod(next, &next);
    LIST_FREE(&content);
    free(path);
    return value > 0 ? value : INFINITY;
}

static double cores_of(double quota, double period) {
    return isfinite(period) ? quota / period : INFINITY;
}

/* A container may see its own group at the top of the mount, under no name. Then the folders on
 * the way up are missing, and only the last one counts. */
static void tighten(cgroup_limits *limits, const char *root, const char *mount, const char *path) {
    char *group = string_format("%s/sys/fs/cgroup%s%s/", root, mount, path);
    const char *top = group + strlen(group) - strlen(path) - 1;
    for (char *end; (end = strrchr(top, '/'));) {
        *end = '\0';
        double cores_v2 =
            cores_of(read_limit(group, "cpu.max", 0), read_limit(group, "cpu.max", 1));
        double cores_v1 = cores_of(read_limit(group, "cpu.cfs_quota_us", 0),
                                   read_limit(group, "cpu.cfs_period_us", 0));
        double memory =
            fmin(read_limit(group, "memory.max", 0), read_limit(group, "memory.limit_in_bytes", 0));
        limits->cores = fmin(limits->cores, fmin(cores_v1, cores_v2));
        limits->memory_bytes = fmin(limits->memory_bytes, memory);
    }
    free(group);
}

cgroup_limits cgroup_limits_read(const char *root) {
    cgroup_limits limits = {INFINITY, INFINITY};
    char *path = string_format("%s/proc/self/cgroup", root);
    text lines = {0};
    struct error ignored;
    char *rest = file_read(path, MOST_FILE_BYTES, &lines, &ignored) ? lines.items : NULL;
    /* Lines are "3:cpu,cpuacct:/path" in version 1, and "0::/path" in version 2. */
    for (char *line; (line = strsep(&rest, "\n"));) {
        strsep(&line, ":");
        char *controllers = strsep(&line, ":");
        for (const char *each; line && (each = strsep(&controllers, ","));) {
            if (!*each) tighten(&limits, root, "", line);
            if (strcmp(each, "cpu") == 0) tighten(&limits, root, "/cpu", line);
            if (strcmp(each, "memory") == 0) tighten(&limits, root, "/memory", line);
        }
    }
    LIST_FREE(&lines);
    free(path);
    return limits;
}

unsigned machine_cores(const char *root) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return 1;
    return (unsigned)fmin(CPU_COUNT(&allowed), ceil(cgroup_limits_read(root).cores));
}

double machine_memory(void) {
    static double known; /* children inherit it */
    if (known == 0) known = cgroup_limits_read("").memory_bytes;
    return known;
}

static double soft_limit(int resource) {
    struct rlimit limit;
    bool set = getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
    return set ? (double)limit.rlim_cur : INFINITY;
}

double machine_address_space(void) {
    return fmin(soft_limit(RLIMIT_AS), soft_limit(RLIMIT_DATA));
}

bool machine_check_descriptors(struct error *error) {
    double most = soft_limit(RLIMIT_NOFILE);
    return most >= LEAST_DESCRIPTORS ||
           FAIL(error, "only %.0f files may be open at once (ulimit -n), and Foothold needs %d",
                most, LEAST_DESCRIPTORS);
}

unsigned machine_fit_tasks(unsigned wanted) {
    return (unsigned)fmax(1, fmin(wanted, soft_limit(RLIMIT_NOFILE) - LEAST_DESCRIPTORS + 1));
}
