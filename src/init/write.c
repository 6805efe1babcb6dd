#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "init/plan.h"

/* Not file_write, which replaces. O_EXCL also refuses a link that leads nowhere. */
static bool create(const char *path, const char *content, struct error *error) {
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0 && errno == EEXIST) return FAIL(error, "%s already exists", path);
    bool ok = file >= 0 && file_write_all(file, content, strlen(content));
    if (file >= 0 && close(file) != 0) ok = false;
    if (ok) return true;
    error_set(error, "cannot write %s: %s", path, strerror(errno));
    if (file >= 0) unlink(path);
    return false;
}

bool init_plan_write(const init_plan *plan, const char *folder, struct error *error) {
    if (!folder_make(folder, error)) return false;
    string_list written = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < plan->files.count; i++) {
        char *path = path_join(folder, plan->files.items[i].name);
        ok = create(path, plan->files.items[i].content, error);
        if (ok) string_list_add(&written, path);
        free(path);
    }
    for (size_t i = 0; !ok && i < written.count; i++) unlink(written.items[i]);
    string_list_free(&written);
    return ok || FAIL(error, "%s, so nothing was written", error->message);
}
