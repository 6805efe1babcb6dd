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

static bool has_won(const runner *ran) {
    return !ran->failure && ran->seen.status == FH_WON;
}

static bool ends_as_shown(const replay *run, const runner *ran, const inputs *played) {
    if (ran->failure) return !worker_end_is_games_fault(ran->end) || run->end >= REPLAY_CRASH;
    if (ran->tick != inputs_ticks(played)) return true;
    return replay_ticks(run) == ran->tick && run->end == replay_end_of(ran->seen.status) &&
           (!run->steps.count || runner_is_at(ran, &LIST_LAST(&run->steps)));
}

/* Plays the inputs as a check would, and says so if they end otherwise than the player saw. */
static void confirm(const saver *self, const runner *ran, const inputs *played, recording *out) {
    recorder_play(&ran->wanted, self->game, played, out);
    replay *run = &out->replay;
    terminal screen = terminal_open();
    if (out->worker != WORKER_DONE && !worker_end_is_games_fault(out->worker)) {
        terminal_complain(&screen, "these inputs could not be played again: %s", out->cause);
    } else if (!ends_as_shown(run, ran, played)) {
        terminal_complain(&screen,
                          "these inputs end differently in a fresh process%s: there the run %s on "
                          "tick %" PRIu64,
                          ran->own_window ? " with no window" : "", replay_end_verb(run->end),
                          replay_ticks(run));
        terminal_complain_more("unless the game has changed since, `foothold check --only doctor` "
                               "may say why%s",
                               ran->own_window ? "; or its rules depend on the window, the mouse, "
                                                 "sound or a thread"
                                               : "");
    }

    /* If the game no longer loads, or now stops sooner, the rest of the inputs are still saved. */
    inputs rest = {0};
    if (run->end == REPLAY_PLAYING)
        inputs_add_slice(&rest, played, replay_ticks(run), inputs_ticks(played));
    for (size_t i = 0; i < rest.count; i++)
        LIST_PUSH(&run->steps,
                  (replay_step){.held = rest.items[i].held, .ticks = rest.items[i].ticks});
    LIST_FREE(&rest);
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

static char *save_numbered(saver *self, const char *stem, const replay *run) {
    for (unsigned number = 1;; number++) {
        char *path = string_format("%s/%s-%u" REPLAY_SUFFIX, self->folder, stem, number);
        bool unused = !file_exists(path);
        if (unused && write_replay(self, path, run)) return path;
        free(path);
        if (unused) return NULL;
    }
}

/* Changes the replay's target. False if it does not win. */
static bool save_route(saver *self, const struct project *project, replay *run) {
    terminal screen = terminal_open();
    if (run->end != REPLAY_WON) {
        terminal_complain(&screen, "this win is not kept as the route of %s", run->level);
        return false;
    }
    struct error error;
    run->by_hand = true;
    if (replay_save_route(project, run, &error)) {
        char *path = replay_route_path(project, run->level);
        terminal_say(&screen, "saved the route of %s, %" PRIu64 " ticks, in %s", run->level,
                     replay_ticks(run), path);
        free(path);
    } else {
        terminal_complain(&screen, "%s", error.message);
        self->failed = true;
    }
    return true;
}

char *saver_save(saver *self, const runner *ran, const inputs *played, bool crashed) {
    bool is_route = self->keeps_routes && has_won(ran);
    if (!self->path && !crashed && !is_route) return NULL;
    recording recorded;
    confirm(self, ran, played, &recorded);
    replay *run = &recorded.replay;
    if (self->path) save_for_level(self, ran->wanted.level, run);
    char *crash_file = crashed ? save_numbered(self, "crash", run) : NULL;
    if (is_route && !save_route(self, ran->wanted.project, run) && !self->path)
        free(save_numbered(self, "unconfirmed", run));
    recording_free(&recorded);
    return crash_file;
}

void saver_save_watched(saver *self, const runner *ran, const inputs *played) {
    if (!self->keeps_routes || !has_won(ran)) return;
    inputs won = {0};
    inputs_add_slice(&won, played, 0, ran->tick);
    recording recorded;
    confirm(self, ran, &won, &recorded);
    save_route(self, ran->wanted.project, &recorded.replay);
    recording_free(&recorded);
    LIST_FREE(&won);
}
