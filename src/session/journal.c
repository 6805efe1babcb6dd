#include "session/journal.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"

enum { MOST_BYTES = 1 << 30 };

static uint64_t add_string(uint64_t hash, const char *string) {
    return hash_add(hash, hash_bytes(string, strlen(string)));
}

/* A level need not be a file. */
static uint64_t add_file(uint64_t hash, const char *path) {
    text content = {0};
    struct error ignored;
    if (file_read(path, MOST_BYTES, &content, &ignored))
        hash = hash_add(hash, hash_bytes(content.items, content.count));
    LIST_FREE(&content);
    return hash;
}

static uint64_t add_session(uint64_t hash, const struct session *session) {
    const struct project *project = &session->project;
    hash = hash_add(hash_add(hash, session->game.build), project->seed);
    hash = hash_add(hash_add(hash, project->budget), session->runs);
    for (size_t i = 0; i < session->settings.count; i++)
        hash = hash_add_double(hash, session->settings.items[i].value);
    for (size_t i = 0; i < session->bots.count; i++)
        hash = add_string(hash, session->bots.items[i]);
    return hash;
}

static uint64_t add_files(uint64_t hash, const struct session *session) {
    if (!path_ends_with(session->project.target, ".so"))
        hash = add_file(hash, session->project.target);
    for (size_t i = 0; i < session->levels.count; i++) {
        const level_entry *level = &session->levels.items[i];
        char *file = path_join(session->project.folder, level->name),
             *route = replay_route_path(&session->project, level->name);
        hash = add_file(add_string(hash, level->name), file);
        if (level->saved) hash = add_file(hash, route);
        free(route);
        free(file);
    }
    return hash;
}

uint64_t jobs_plan(const job_list *jobs) {
    uint64_t hash = add_string(0, FOOTHOLD_VERSION);
    for (size_t i = 0; i < jobs->count; i++) {
        const job *each = &jobs->items[i];
        if (!i || each->session->levels.items != each[-1].session->levels.items)
            hash = add_files(hash, each->session);
        if (!i || each->session != each[-1].session) hash = add_session(hash, each->session);
        hash = hash_add(add_string(hash, each->label), each->checks);
    }
    return hash;
}

static char *entry_path(const journal *self, const job *each) {
    return string_format("%s/%016" PRIx64 "-%zu", self->folder, self->plan, each->number);
}

size_t journal_open(journal *self, const char *out, uint64_t plan, job_list *jobs) {
    *self = (journal){path_join(out, "unfinished"), plan};
    size_t resumed = 0;
    for (size_t i = 0; i < jobs->count; i++) {
        job *each = &jobs->items[i];
        char *path = entry_path(self, each);
        text content = {0};
        struct error ignored;
        each->done =
            file_read(path, MOST_BYTES, &content, &ignored) && job_read_answer(each, &content);
        if (!each->done) results_free(&each->results);
        resumed += each->done;
        LIST_FREE(&content);
        free(path);
    }
    return resumed;
}

void journal_note(const journal *self, const job *ended) {
    char *path = entry_path(self, ended);
    text content = {0};
    struct error ignored;
    job_write_answer(ended, &content);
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
}
