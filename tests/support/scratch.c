#include "support/scratch.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "support/test.h"

static char *folder;
static pid_t owner;
static string_list kept;

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *walk) {
    (void)info, (void)type, (void)walk;
    return remove(path);
}

static void clean_up(void) {
    if (getpid() == owner) nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    string_list_free(&kept);
    free(folder);
}

static void open_folder(void) {
    if (folder) return;
    const char *temporary = getenv("TMPDIR");
    folder = path_join(temporary ? temporary : "/tmp", "foothold-test-XXXXXX");
    assert_non_null(mkdtemp(folder));
    owner = getpid();
    atexit(clean_up);
}

const char *scratch_keep(char *owned) {
    open_folder();
    LIST_PUSH(&kept, owned);
    return owned;
}

const char *scratch_path(const char *name) {
    open_folder();
    return scratch_keep(path_join(folder, name));
}

const char *scratch_write(const char *name, const char *content) {
    const char *path = scratch_path(name);
    struct error error;
    if (!file_write(path, content, strlen(content), &error)) fail_msg("%s", error.message);
    return path;
}

const char *scratch_read(const char *path) {
    text content = {0};
    struct error error;
    if (!file_read(path, (size_t)1 << 28, &content, &error)) fail_msg("%s", error.message);
    return scratch_keep(text_take(&content));
}
