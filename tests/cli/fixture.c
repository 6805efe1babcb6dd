#include "cli/fixture.h"

#include <ftw.h>

#include "base/path.h"

const char *hop_project(const char *levels, const char *more) {
    static int made;
    const char *path = scratch_write(
        FORMAT("project-%d/foothold.ini", ++made),
        FORMAT("[game]\nmodule = %s\nlevels = %s\n[check]\n%s\n", TEST_GAME("hop"), levels, more));
    return scratch_keep(path_folder(path));
}

const char *replay_of(const cli_run *run, const char *level) {
    return cli_file(run, json_text(cli_result(run, "reach", level), "replay"));
}

static string_list found;

static int note_file(const char *path, const struct stat *info, int type, struct FTW *walk) {
    (void)info, (void)walk;
    if (type != FTW_D) string_list_add(&found, path);
    return 0;
}

static int by_name(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

const char *files_in(const char *folder) {
    assert_int_equal(nftw(folder, note_file, 16, FTW_PHYS), 0);
    if (found.count) qsort((void *)found.items, found.count, sizeof *found.items, by_name);
    text names = {0};
    for (size_t i = 0; i < found.count; i++)
        text_printf(&names, "%s\n", found.items[i] + strlen(folder) + 1);
    string_list_free(&found);
    return scratch_keep(text_take(&names));
}

void edit_file(const char *path, const char *old, const char *replacement) {
    const char *content = scratch_read(path);
    assert_contains(content, old);
    const char *at = strstr(content, old);
    scratch_write(path,
                  FORMAT("%.*s%s%s", (int)(at - content), content, replacement, at + strlen(old)));
}

size_t count_of(const char *whole, const char *part) {
    size_t count = 0;
    for (const char *at = strstr(whole, part); at; at = strstr(at + 1, part)) count++;
    return count;
}
