#include "report/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "report/gallery.h"
#include "result/json.h"

enum { MOST_BYTES = 1 << 30 };

/* results.json is last, because it may be all that shows the others to be ours. */
static const char *const reports[] = {JUNIT_FILE, HTML_FILE, SWEEP_FILE, GALLERY_FILE,
                                      RESULTS_FILE};

/* The folder itself, under flock, which the kernel lets go however the run ends. */
static int lock = -1;

/* Also runs in each child, which would otherwise keep the lock for as long as it outlived us. */
static void close_lock(void) {
    if (lock >= 0) close(lock);
    lock = -1;
}

static bool is_report(const char *name) {
    for (size_t i = 0; i < COUNT_OF(reports); i++)
        if (strcmp(name, reports[i]) == 0) return true;
    return false;
}

/* A list of files may have come from anywhere, so it can name only the like of what we write. */
static bool is_replay_or_log(const char *name) {
    const char *slash = name ? strchr(name, '/') : NULL;
    return slash && !strchr(slash + 1, '/') &&
           (string_starts_with(name, "replays/") || string_starts_with(name, "logs/"));
}

static bool read_inside(const output_folder *self, const char *name, text *content) {
    char *path = path_join(self->path, name);
    struct error ignored;
    bool ok = file_read(path, MOST_BYTES, content, &ignored);
    free(path);
    return ok;
}

/* A file that was changed has become the user's. But CI tools rewrite reports, and one that still
 * speaks of Foothold would still be an old pass. */
static bool is_still_ours(const output_folder *self, const char *name, uint64_t hash) {
    text content = {0};
    bool ours = (is_report(name) || is_replay_or_log(name)) && read_inside(self, name, &content) &&
                (hash_bytes(content.items, content.count) == hash ||
                 (is_report(name) && strcasestr(content.items, "foothold")));
    LIST_FREE(&content);
    return ours;
}

static bool find_in_manifest(output_folder *self) {
    text manifest = {0};
    bool found = read_inside(self, MANIFEST_FILE, &manifest);
    for (char *line = manifest.items, *end; found && (end = strchr(line, '\n')); line = end + 1) {
        *end = '\0';
        if (end - line <= HASH_DIGITS) continue;
        const char *name = line + HASH_DIGITS + 1;
        if (is_still_ours(self, name, strtoull(line, NULL, 16)))
            string_list_add(&self->stale, name);
    }
    LIST_FREE(&manifest);
    return found;
}

/* For a folder without a manifest: an older version's, or a CI artifact, which loses dot files. */
static void find_in_results(output_folder *self) {
    text content = {0};
    json_t *document = read_inside(self, RESULTS_FILE, &content)
                           ? json_loadb(content.items, content.count, 0, NULL)
                           : NULL;
    if (json_text_at(document, "foothold") && json_object_get(document, "schema")) {
        const json_t *list = json_object_get(document, "results");
        for (size_t i = 0; i < json_array_size(list); i++) {
            const char *replay_name = json_text_at(json_array_get(list, i), "replay");
            const char *log_name = json_text_at(json_array_get(list, i), "log");
            if (is_replay_or_log(replay_name)) string_list_add(&self->stale, replay_name);
            if (is_replay_or_log(log_name)) string_list_add(&self->stale, log_name);
        }
        if (json_object_get(document, "factors")) string_list_add(&self->stale, SWEEP_FILE);
        if (json_object_get(document, "shard")) string_list_add(&self->stale, GALLERY_FILE);
        string_list_add(&self->stale, JUNIT_FILE);
        string_list_add(&self->stale, HTML_FILE);
        string_list_add(&self->stale, RESULTS_FILE);
    }
    json_decref(document);
    LIST_FREE(&content);
}

/* What file_write left when its process was killed. */
static void remove_temporaries(const char *folder, const char *subfolder) {
    char *path = path_join(folder, subfolder);
    DIR *listing = opendir(path);
    free(path);
    if (!listing) return;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        pid_t writer = file_temporary_writer(entry->d_name);
        if (writer && kill(writer, 0) != 0 && errno == ESRCH)
            unlinkat(dirfd(listing), entry->d_name, 0);
    }
    closedir(listing);
}

bool output_remove_stale(output_folder *self, struct error *error) {
    bool ok = true;
    for (size_t i = 0; i < self->stale.count; i++) {
        const char *name = self->stale.items[i];
        if (unlinkat(lock, name, 0) != 0 && errno != ENOENT && errno != EISDIR)
            ok = FAIL(error, "%s/%s: cannot remove this file of an earlier run: %s", self->path,
                      name, strerror(errno));
    }
    if (self->stale.count) {
        unlinkat(lock, "replays", AT_REMOVEDIR); /* only if empty */
        unlinkat(lock, "logs", AT_REMOVEDIR);
    }
    string_list_free(&self->stale);
    return ok;
}

bool output_claim(output_folder *self, const char *path, bool is_input, struct error *error) {
    *self = (output_folder){.path = path};
    bool existed = folder_exists(path);
    if (!folder_make(path, error)) return false;
    lock = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock < 0) return FAIL(error, "%s: %s", path, strerror(errno));
    /* Any other failure is a file system without locks, which is no reason not to run. */
    if (flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return FAIL(error, "%s: is in use by another run; wait for it, or choose another --out",
                    path);
    pthread_atfork(NULL, NULL, close_lock);
    self->made = !existed;
    if (access(path, W_OK | X_OK) != 0) return FAIL(error, "%s: %s", path, strerror(errno));

    /* In a folder that bears our name, so do the reports. */
    bool named_ours = strcmp(path_name(path), DEFAULT_FOLDER) == 0;
    bool listed = find_in_manifest(self);
    if (!listed || string_list_find(&self->stale, RESULTS_FILE) < 0) find_in_results(self);
    for (size_t i = 0; named_ours && i < COUNT_OF(reports); i++)
        string_list_add(&self->stale, reports[i]);
    static const char *const written_in[] = {".", "replays", "logs", JOURNAL_FOLDER};
    for (size_t i = 0; i < COUNT_OF(written_in); i++) remove_temporaries(path, written_in[i]);
    if (is_input) return true;
    if (!output_remove_stale(self, error)) return false;
    unlinkat(lock, MANIFEST_FILE, 0);
    return true;
}

bool output_is_free(const output_folder *self, const char *name, struct error *error) {
    if (faccessat(lock, name, F_OK, 0) != 0 || string_list_find(&self->stale, name) >= 0 ||
        table_find(&self->written, hash_string(name)))
        return true;
    return FAIL(error, "%s/%s: is not from a run of foothold; move it, or choose another --out",
                self->path, name);
}

/* Inside a project.godot's folder, its editor would import sweep.csv as translations, and export
 * the rest with the game. A folder that may hold the user's files is not ours to hide. */
static void hide_from_godot(const output_folder *self) {
    if (!self->made && strcmp(path_name(self->path), DEFAULT_FOLDER) != 0) return;
    char *above = path_absolute(self->path);
    bool inside = false;
    for (char *slash; !inside && (slash = strrchr(above, '/'));) {
        *slash = '\0';
        char *project = string_format("%s/project.godot", above);
        inside = file_exists(project);
        free(project);
    }
    free(above);
    int marker =
        inside ? openat(lock, ".gdignore", O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666) : -1;
    if (marker >= 0) close(marker);
}

bool output_write(output_folder *self, const char *name, const char *bytes, size_t size,
                  struct error *error) {
    if (!output_is_free(self, name, error)) return false;
    if (self->written.count == 0) hide_from_godot(self);
    /* A report is known by its words too, so its later drafts need no entries. */
    bool listed = !table_add(&self->written, hash_string(name)) && is_report(name);
    char *manifest = path_join(self->path, MANIFEST_FILE), *path = path_join(self->path, name);
    char *entry = string_format("%0*" PRIx64 " %s\n", HASH_DIGITS, hash_bytes(bytes, size), name);
    bool ok = (listed || file_append(manifest, entry, strlen(entry), error) ||
               FAIL(error, "%s: cannot write: %s", path, strerror(errno))) &&
              file_write(path, bytes, size, error);
    for (int at; ok && (at = string_list_find(&self->stale, name)) >= 0;) {
        free(self->stale.items[at]);
        self->stale.items[at] = self->stale.items[--self->stale.count];
    }
    free(entry);
    free(path);
    free(manifest);
    return ok;
}

void output_release(output_folder *self) {
    if (self->made) rmdir(self->path);
    close_lock();
    table_free(&self->written);
    string_list_free(&self->stale);
}
