/* An entry holds the journal's surroundings, a stamp for each file that the game read, and then the
 * job's answer, which lists those files. */
#include "session/journal.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "project/output.h"
#include "session/stamp.h"

enum {
    MOST_BYTES = 1 << 30,
    SHORTEST_VARIABLE = 3 /* a shorter name is found in any module by chance */
};

static uint64_t add_session(uint64_t hash, const struct session *session) {
    const struct project *project = &session->project;
    hash = hash_add(hash_add(hash, session->game.build), project->seed);
    hash = hash_add(hash_add(hash_add(hash, project->budget), session->runs), session->shorten);
    hash = hash_add(hash, session->confirm_in != NULL);
    for (size_t i = 0; i < session->settings.count; i++)
        hash = hash_add_double(hash, session->settings.items[i].value);
    for (size_t i = 0; i < session->bots.count; i++)
        hash = hash_add_string(hash, session->bots.items[i]);
    return hash;
}

/* Variants of one build share its levels. */
static bool begins_build(const job_list *jobs, size_t i) {
    return !i || jobs->items[i].session->levels.items != jobs->items[i - 1].session->levels.items;
}

uint64_t jobs_plan(const job_list *jobs) {
    uint64_t hash = hash_add_string(0, FOOTHOLD_VERSION);
    for (size_t i = 0; i < jobs->count; i++) {
        const job *each = &jobs->items[i];
        if (begins_build(jobs, i)) {
            project_stamps stamps = stamp_project(each->session);
            hash = hash_add(hash, hash_bytes(&stamps, sizeof stamps));
        }
        if (!i || each->session != each[-1].session) hash = add_session(hash, each->session);
        hash = hash_add(hash_add(hash_add_string(hash, each->label), each->checks), each->identity);
    }
    return hash;
}

/* Reading a variable leaves no trace, but its name is in the module. The whole environment would
 * not do, since it differs in every new terminal. */
static uint64_t hash_environment(const char *module) {
    text code = {0};
    struct error ignored;
    uint64_t sum = 0;
    bool readable = file_read(module, MOST_BYTES, &code, &ignored);
    for (char **each = environ; readable && *each; each++) {
        size_t length = strcspn(*each, "=");
        char *name = string_format("%.*s", (int)length, *each);
        if (length >= SHORTEST_VARIABLE && memmem(code.items, code.count, name, length + 1))
            sum += hash_add_string(0, *each);
        free(name);
    }
    LIST_FREE(&code);
    return sum;
}

/* Entries name files by their full paths, so they say nothing of a copy of the project. */
static uint64_t hash_surroundings(const job_list *jobs) {
    uint64_t hash = stamp_file("/proc/self/exe");
    for (size_t i = 0; i < jobs->count; i++) {
        if (!begins_build(jobs, i)) continue;
        const struct project *project = &jobs->items[i].session->project;
        hash = hash_add_string(hash_add_string(hash, project->folder), project->target);
        if (project->module)
            hash =
                hash_add(hash_add_string(hash, project->module), hash_environment(project->module));
    }
    return hash;
}

static uint64_t stamp_of(journal *self, const char *path) {
    /* The files behind a link are listed by their own paths, so what matters is where it leads. */
    char link[PATH_MAX];
    ssize_t length = readlink(path, link, sizeof link);
    uint64_t way = length > 0 ? hash_bytes(link, (size_t)length) : 0;
    struct stat info;
    if (stat(path, &info) != 0 || (way && S_ISDIR(info.st_mode))) return way;
    uint64_t version[] = {info.st_dev, info.st_ino, (uint64_t)info.st_size,
                          (uint64_t)info.st_ctim.tv_sec, (uint64_t)info.st_ctim.tv_nsec};
    bool added;
    uint32_t *number = table_put(
        &self->stamp_numbers, hash_add_string(hash_bytes(version, sizeof version), path), &added);
    if (added) {
        *number = (uint32_t)self->stamps.count;
        LIST_PUSH(&self->stamps, stamp_file(path));
    }
    return hash_add(way, self->stamps.items[*number]);
}

static char *entry_path(const journal *self, const job *each) {
    return string_format("%s/%016" PRIx64 "-%zu", self->folder, self->plan, each->number);
}

/* Takes `cause`. The first is enough to tell. */
static bool drop_entry(journal *self, char *cause) {
    if (!self->remark)
        self->remark = string_format("%s, so some finished work is done again", cause);
    free(cause);
    return false;
}

static bool read_entry(journal *self, const text *content, job *out) {
    wire in = wire_open(content);
    uint64_t surroundings;
    size_t count;
    WIRE_GET(&in, surroundings);
    WIRE_GET(&in, count);
    if (in.cut_short || count > in.left / sizeof(uint64_t)) return false;
    if (surroundings != self->surroundings)
        return drop_entry(
            self,
            string_copy("foothold, the project's folder or an environment variable has changed"));
    size_t skipped = count * sizeof(uint64_t);
    text answer = {.items = (char *)in.next + skipped, .count = in.left - skipped};
    if (!job_read_answer(out, &answer) || out->files_read.count != count) return false;
    for (size_t i = 0; i < count; i++) {
        const char *path = out->files_read.items[i];
        uint64_t stamp;
        WIRE_GET(&in, stamp);
        if (strcmp(path, FILES_UNKNOWN) == 0)
            return drop_entry(self, string_copy("the game reads too many files to keep track of"));
        if (stamp != stamp_of(self, path))
            return drop_entry(self, string_format("%s has changed", path));
    }
    return true;
}

size_t journal_open(journal *self, const char *out, uint64_t plan, job_list *jobs) {
    *self = (journal){.folder = path_join(out, JOURNAL_FOLDER),
                      .plan = plan,
                      .surroundings = hash_surroundings(jobs)};
    size_t resumed = 0;
    for (size_t i = 0; i < jobs->count; i++) {
        job *each = &jobs->items[i];
        char *path = entry_path(self, each);
        text content = {0};
        struct error ignored;
        each->done =
            file_read(path, MOST_BYTES, &content, &ignored) && read_entry(self, &content, each);
        if (!each->done) job_clear(each);
        if (each->done && !each->session->game.traits.guards_files && !self->remark)
            self->remark = string_format(
                "the files that this game reads cannot be watched here, so only its build, config, "
                "level files and saved routes were compared; if another has changed, delete %s",
                self->folder);
        resumed += each->done;
        LIST_FREE(&content);
        free(path);
    }
    return resumed;
}

void journal_note(journal *self, const job *ended) {
    text content = {0};
    WIRE_PUT(&content, self->surroundings);
    WIRE_PUT(&content, ended->files_read.count);
    for (size_t i = 0; i < ended->files_read.count; i++) {
        const char *file = ended->files_read.items[i];
        uint64_t stamp = stamp_of(self, file);
        /* The game may have read what was there before, so this entry must match nothing. */
        if (stamp_changed_since(file, ended->began)) stamp = ~stamp;
        WIRE_PUT(&content, stamp);
    }
    job_write_answer(ended, &content);
    char *path = entry_path(self, ended);
    struct error ignored;
    file_write(path, content.items, content.count, &ignored);
    LIST_FREE(&content);
    free(path);
}

void journal_close(journal *self, const job_list *jobs, bool finished) {
    for (size_t i = 0; finished && i < jobs->count; i++) {
        char *path = entry_path(self, &jobs->items[i]);
        unlink(path);
        free(path);
    }
    rmdir(self->folder);
    free(self->folder);
    free(self->remark);
    table_free(&self->stamp_numbers);
    LIST_FREE(&self->stamps);
}
