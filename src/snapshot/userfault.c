#include "snapshot/userfault.h"

#include <fcntl.h>
#include <linux/userfaultfd.h>
#include <stdint.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/memory.h"

/* The kernel's interface, which the headers of older systems lack. */

typedef struct scan_request {
    uint64_t size, flags, start, end, walk_end, runs, most_runs, most_pages;
    uint64_t inverted, all_of, any_of, reported; /* sets of categories */
} scan_request;

typedef struct scan_run {
    char *start, *end;
    uint64_t categories;
} scan_run;

#define SCAN_PAGEMAP _IOWR('f', 16, scan_request)

enum { IS_WATCHED = 1 << 0, IS_WRITTEN = 1 << 1, IS_PRESENT = 1 << 3, IS_SWAPPED = 1 << 4 };
enum { PROTECTS_UNPOPULATED = 1 << 13, IS_ASYNCHRONOUS = 1 << 15 };
enum { USER_MODE_ONLY = 1 }; /* which needs no privilege, and still notes the kernel's writes */

enum { LEAST_DESCRIPTOR = 200 /* above any that a game is given */, RUNS_AT_ONCE = 512 };

static int faults = -1, pagemap = -1;

static int move_up(int descriptor) {
    if (descriptor < 0) return -1;
    int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, LEAST_DESCRIPTOR);
    close(descriptor);
    return moved;
}

bool userfault_protect(char *start, size_t size) {
    struct uffdio_writeprotect request = {{(uintptr_t)start, size}, UFFDIO_WRITEPROTECT_MODE_WP};
    return ioctl(faults, UFFDIO_WRITEPROTECT, &request) == 0;
}

bool userfault_watch(char *start, size_t size) {
    struct uffdio_register request = {{(uintptr_t)start, size}, UFFDIO_REGISTER_MODE_WP, 0};
    return ioctl(faults, UFFDIO_REGISTER, &request) == 0 && userfault_protect(start, size);
}

static bool scan(char *start, size_t size, uint64_t all_of, uint64_t any_of,
                 userfault_visitor *visit) {
    static scan_run runs[RUNS_AT_ONCE];
    for (char *end = start + size; start < end; start = runs[RUNS_AT_ONCE - 1].end) {
        scan_request request = {.size = sizeof request,
                                .start = (uintptr_t)start,
                                .end = (uintptr_t)end,
                                .runs = (uintptr_t)runs,
                                .most_runs = RUNS_AT_ONCE,
                                .all_of = all_of,
                                .any_of = any_of,
                                .reported = all_of | any_of};
        int count = ioctl(pagemap, SCAN_PAGEMAP, &request);
        for (int i = 0; i < count; i++) visit(runs[i].start, (size_t)(runs[i].end - runs[i].start));
        if (count < RUNS_AT_ONCE) return count >= 0;
    }
    return true;
}

/* Once the test has passed, a scan can fail only for want of memory. */
void userfault_find_written(char *start, size_t size, bool has_gaps, userfault_visitor *visit) {
    if (!scan(start, size, IS_WRITTEN | (has_gaps ? IS_WATCHED : 0), 0, visit)) memory_exhausted();
}

void userfault_find_populated(char *start, size_t size, userfault_visitor *visit) {
    if (!scan(start, size, 0, IS_PRESENT | IS_SWAPPED, visit)) memory_exhausted();
}

long userfault_count(void) {
    struct rusage used = {0};
    getrusage(RUSAGE_SELF, &used);
    return used.ru_minflt + used.ru_majflt;
}

static size_t bytes_found;

static void count_bytes(char *start, size_t size) {
    (void)start;
    bytes_found += size;
}

static bool finds(char *start, size_t size, size_t written) {
    bytes_found = 0;
    return scan(start, size, IS_WRITTEN, 0, count_bytes) &&
           scan(start, size, IS_WRITTEN | IS_WATCHED, 0, count_bytes) && bytes_found == 2 * written;
}

/* Sandboxes and emulators may accept every call and note nothing. So this writes to a page that is
 * populated and to one that is not, has the kernel write to a third, and leaves a fourth alone. */
static bool notes_writes(void) {
    size_t page = (size_t)getpagesize(), size = 4 * page;
    char *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) return false;
    volatile char *bytes = pages;
    bytes[0] = 1;
    bool works = userfault_watch(pages, size) && finds(pages, size, 0);
    if (works) {
        long before = userfault_count();
        bytes[0] = bytes[page] = 2;
        works = syscall(SYS_uname, pages + 2 * page) == 0 && userfault_count() >= before + 3 &&
                finds(pages, size, 3 * page) && userfault_protect(pages, page) &&
                finds(pages, size, 2 * page);
    }
    munmap(pages, size);
    return works;
}

bool userfault_open(void) {
    faults = move_up((int)syscall(SYS_userfaultfd, O_CLOEXEC | USER_MODE_ONLY));
    pagemap = move_up(open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC));
    struct uffdio_api wanted = {UFFD_API, IS_ASYNCHRONOUS | PROTECTS_UNPOPULATED, 0};
    if (faults >= 0 && pagemap >= 0 && ioctl(faults, UFFDIO_API, &wanted) == 0 && notes_writes())
        return true;
    if (faults >= 0) close(faults);
    if (pagemap >= 0) close(pagemap);
    faults = pagemap = -1;
    return false;
}
