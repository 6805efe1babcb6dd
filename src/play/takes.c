#include "play/takes.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "report/terminal.h"
#include "run/recorder.h"

bool takes_check_path(const char *path, struct error *error) {
    if (!*path || path_ends_with(path, "/") || folder_exists(path))
        return FAIL(error, "\"%s\" is not a file's name; try run" REPLAY_SUFFIX, path);
    char *folder = path_folder(path);
    bool ok = folder_make(folder, error) &&
              (access(folder, W_OK) == 0 || FAIL(error, "%s: %s", folder, strerror(errno)));
    free(folder);
    return ok;
}

static char *path_for(const takes *self, size_t index, const char *level) {
    if (index == 0) return string_copy(self->path);
    size_t stem = strlen(self->path);
    if (path_ends_with(self->path, REPLAY_SUFFIX)) stem -= strlen(REPLAY_SUFFIX);
    char *name = path_safe_name(level);
    char *path = string_format("%.*s.%s" REPLAY_SUFFIX, (int)stem, self->path, name);
    free(name);
    return path;
}

static bool ends_as_seen(const replay *run, const runner *seen, const inputs *played) {
    if (seen->trouble || seen->at.tick != inputs_ticks(played) || !run->steps.count) return true;
    const replay_step *last = &LIST_LAST(&run->steps);
    return replay_ticks(run) == seen->at.tick &&
           (!last->placed ||
            (last->x == replay_round(seen->at.x) && last->y == replay_round(seen->at.y)));
}

/* A game that no longer loads, or now ends sooner, must not cost the player their inputs. */
static void add_unplayed(replay *run, const inputs *played) {
    if (run->end != REPLAY_PLAYING) return;
    inputs rest = {0};
    inputs_add_slice(&rest, played, replay_ticks(run), inputs_ticks(played));
    for (size_t i = 0; i < rest.count; i++)
        LIST_PUSH(&run->steps,
                  (replay_step){.held = rest.items[i].held, .ticks = rest.items[i].ticks});
    LIST_FREE(&rest);
}

static recording record(const takes *self, const runner *seen, const inputs *played) {
    recording made;
    recorder_play(&seen->wanted, &self->session->game, played, &made);
    terminal screen = terminal_open();
    if (!ends_as_seen(&made.replay, seen, played))
        terminal_complain(&screen,
                          "these inputs end differently in a fresh process; unless the "
                          "game has changed since, `foothold check --only doctor` says why");
    add_unplayed(&made.replay, played);
    return made;
}

static bool write_replay(takes *self, const char *path, const replay *run) {
    terminal screen = terminal_open();
    struct error error;
    if (!replay_write(path, run, &error)) {
        terminal_complain(&screen, "%s", error.message);
        self->failed = true;
        return false;
    }
    terminal_say(&screen, "recorded %s: %s, %" PRIu64 " ticks, end %s", path, run->level,
                 replay_ticks(run), replay_end_name(run->end));
    return true;
}

static void file_under_level(takes *self, const char *level, const replay *run) {
    if (!self->path) return;
    size_t index = 0;
    while (index < self->kept.count && strcmp(self->kept.items[index].level, level) != 0) index++;
    if (index == self->kept.count) LIST_PUSH(&self->kept, (take){.level = level});
    take *kept = &self->kept.items[index];
    if (kept->won && run->end != REPLAY_WON) return;
    char *path = path_for(self, index, level);
    if (write_replay(self, path, run)) kept->won = run->end == REPLAY_WON;
    free(path);
}

void takes_keep(takes *self, const runner *seen, const inputs *played) {
    if (!self->path) return;
    recording made = record(self, seen, played);
    file_under_level(self, seen->wanted.level, &made.replay);
    recording_free(&made);
}

static char *unused_crash_path(const char *folder) {
    for (unsigned number = 1;; number++) {
        char *path = string_format("%s/crash-%u" REPLAY_SUFFIX, folder, number);
        if (!file_exists(path)) return path;
        free(path);
    }
}

char *takes_keep_crash(takes *self, const runner *seen, const inputs *played) {
    recording made = record(self, seen, played);
    file_under_level(self, seen->wanted.level, &made.replay);
    char *path = unused_crash_path(self->folder);
    bool written = write_replay(self, path, &made.replay);
    recording_free(&made);
    if (written) return path;
    free(path);
    return NULL;
}
