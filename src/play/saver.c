#include "play/saver.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "report/terminal.h"
#include "run/recorder.h"

bool saver_check_path(const char *path, struct error *error) {
    if (!*path || path_ends_with(path, "/") || folder_exists(path))
        return FAIL(error, "\"%s\" is not a file's name; try run" REPLAY_SUFFIX, path);
    char *folder = path_folder(path);
    bool ok = folder_make(folder, error) &&
              (access(folder, W_OK) == 0 || FAIL(error, "%s: %s", folder, strerror(errno)));
    free(folder);
    return ok;
}

static bool ends_as_shown(const replay *run, const runner *ran, const inputs *played) {
    if (ran->failure || ran->tick != inputs_ticks(played) || !run->steps.count) return true;
    const replay_step *last = &LIST_LAST(&run->steps);
    return replay_ticks(run) == ran->tick &&
           (!last->placed || (last->x == replay_round(ran->seen.player.x) &&
                              last->y == replay_round(ran->seen.player.y)));
}

static bool write_replay(saver *self, const char *path, const replay *run) {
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

static void save_for_level(saver *self, const char *level, const replay *run) {
    size_t index = 0;
    while (index < self->levels.count && strcmp(self->levels.items[index].name, level) != 0)
        index++;
    if (index == self->levels.count) LIST_PUSH(&self->levels, (saved_level){.name = level});
    saved_level *saved = &self->levels.items[index];
    if (saved->won && run->end != REPLAY_WON) return;
    size_t stem = strlen(self->path);
    if (path_ends_with(self->path, REPLAY_SUFFIX)) stem -= strlen(REPLAY_SUFFIX);
    char *name = path_safe_name(level);
    char *beside = string_format("%.*s.%s" REPLAY_SUFFIX, (int)stem, self->path, name);
    if (write_replay(self, index ? beside : self->path, run)) saved->won = run->end == REPLAY_WON;
    free(beside);
    free(name);
}

static char *save_crash(saver *self, const replay *run) {
    for (unsigned number = 1;; number++) {
        char *path = string_format("%s/crash-%u" REPLAY_SUFFIX, self->folder, number);
        bool unused = !file_exists(path);
        if (unused && write_replay(self, path, run)) return path;
        free(path);
        if (unused) return NULL;
    }
}

char *saver_save(saver *self, const runner *ran, const inputs *played, bool crashed) {
    if (!self->path && !crashed) return NULL;
    recording recorded;
    recorder_play(&ran->wanted, self->game, played, &recorded);
    terminal screen = terminal_open();
    if (!ends_as_shown(&recorded.replay, ran, played))
        terminal_complain(&screen,
                          "these inputs end differently in a fresh process; unless the "
                          "game has changed since, `foothold check --only doctor` says why");

    /* If the game no longer loads, or now stops sooner, the rest of the inputs are still saved. */
    replay *run = &recorded.replay;
    inputs rest = {0};
    if (run->end == REPLAY_PLAYING)
        inputs_add_slice(&rest, played, replay_ticks(run), inputs_ticks(played));
    for (size_t i = 0; i < rest.count; i++)
        LIST_PUSH(&run->steps,
                  (replay_step){.held = rest.items[i].held, .ticks = rest.items[i].ticks});
    LIST_FREE(&rest);

    if (self->path) save_for_level(self, ran->wanted.level, run);
    char *crash_file = crashed ? save_crash(self, run) : NULL;
    recording_free(&recorded);
    return crash_file;
}
