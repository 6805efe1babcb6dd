#include "target/module/sources.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/path.h"
#include "base/table.h"

/* An upgrade of the system's headers is no edit of the game. */
static const char *const system_folders[] = {"/usr/include/", "/usr/lib/", "/usr/local/include/"};

typedef struct newer_sources {
    struct timespec built;
    table seen; /* hashes of paths */
    char *newest;
    struct timespec newest_time;
} newer_sources;

/* Archives keep whole seconds only, so a time with no fraction stands for all of its second. */
static bool is_later(struct timespec time, struct timespec than) {
    if (time.tv_sec != than.tv_sec) return time.tv_sec > than.tv_sec;
    return than.tv_nsec && time.tv_nsec > than.tv_nsec;
}

static bool is_of_system(const char *path) {
    for (size_t i = 0; i < COUNT_OF(system_folders); i++)
        if (string_starts_with(path, system_folders[i])) return true;
    return false;
}

/* A relative path is from a build that hid its folder, and could name any file. */
static void offer(newer_sources *newer, const char *path) {
    struct stat file;
    if (*path != '/' || is_of_system(path) || stat(path, &file) != 0 || !S_ISREG(file.st_mode) ||
        !is_later(file.st_mtim, newer->built))
        return;
    char *real = path_absolute(path);
    table_add(&newer->seen, hash_string(real));
    if (!newer->newest || is_later(file.st_mtim, newer->newest_time)) {
        free(newer->newest);
        newer->newest = string_copy(real);
        newer->newest_time = file.st_mtim;
    }
    free(real);
}

static void offer_unit(newer_sources *newer, Dwarf_Die *unit) {
    Dwarf_Files *files;
    size_t count;
    if (dwarf_getsrcfiles(unit, &files, &count) != 0) return;
    Dwarf_Attribute attribute;
    const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    for (size_t i = 0; i < count; i++) {
        const char *name = dwarf_filesrc(files, i, NULL, NULL);
        if (!name) continue;
        char *path = path_join(folder ? folder : ".", name);
        offer(newer, path);
        free(path);
    }
}

void sources_warn_if_newer(const char *what, const char *module, string_list *warnings) {
    int descriptor = open(module, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return;
    struct stat file = {0};
    Dwarf *debug = fstat(descriptor, &file) == 0 ? dwarf_begin(descriptor, DWARF_C_READ) : NULL;
    newer_sources newer = {.built = file.st_mtim};
    Dwarf_CU *unit = NULL;
    Dwarf_Die entry;
    while (debug && dwarf_get_units(debug, unit, &unit, NULL, NULL, &entry, NULL) == 0)
        offer_unit(&newer, &entry);
    dwarf_end(debug);
    close(descriptor);

    if (newer.newest) {
        text line = {0};
        text_printf(&line, "the %s %s is older than its source %s", what, path_name(module),
                    newer.newest);
        if (newer.seen.count > 1) text_printf(&line, " and %zu more", (size_t)newer.seen.count - 1);
        text_printf(&line, ", so these results may be stale; rebuild it");
        LIST_PUSH(warnings, text_take(&line));
    }
    free(newer.newest);
    table_free(&newer.seen);
}
