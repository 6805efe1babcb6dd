/* A walker who keeps progress in files. The exit is on the right, behind a door that is open while
 * a save exists, and the save is written at the far left.
 *
 * In "locked" the save is never written, so only the user's own, or one from another run, could
 * open the door. In "journal" progress goes through a stream that stays open, and "busy" is
 * endless. */
#define _GNU_SOURCE
#include <foothold/game.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LEFT = 1, RIGHT = 2, START = 5, DOOR = 8, EXIT = 10 };

static int global_x;
static const char *name;
static char *save;
static FILE *journal;

static int *x_of(const void *state) {
    return DECLARED ? (int *)state : &global_x;
}

static bool is(const char *level) {
    return strcmp(name, level) == 0;
}

static void write_file(const char *path, const char *mode) {
    FILE *file = fopen(path, mode);
    if (!file || fputs("key\n", file) < 0 || fclose(file) != 0) abort();
}

static const char *start(void *state, const char *level, uint64_t seed) {
    (void)seed;
    name = strdup(level);
    *x_of(state) = START;
    if (is("journal")) journal = fopen("scores", "w+");
    return asprintf(&save, "%s/.saver", getenv("HOME")) < 0 ? "no memory" : NULL;
}

static bool has_key(void) {
    if (!journal) return access(save, R_OK) == 0;
    rewind(journal);
    return fgetc(journal) == 'k';
}

static void tick(void *state, uint32_t held) {
    int *x = x_of(state);
    if (held == LEFT && *x > 0) --*x;
    if (held == RIGHT && (*x + 1 != DOOR || has_key())) ++*x;
    if (*x == 0 && journal && !has_key()) fputc('k', journal);
    if (*x == 0 && is("home") && !has_key()) write_file(save, "w");
    if (!is("busy")) return;
    write_file("scores", "a");
    write_file("slot.new", "w");
    rename("slot.new", "slot");
    remove("checkpoint");
    write_file(getenv("SAVER_REAL_SAVE"), "w");
}

static void observe(const void *state, fh_view *view) {
    view->player = (fh_box){*x_of(state), 0, 1, 1};
    view->grounded = true;
    view->status = *x_of(state) >= EXIT ? FH_WON : FH_PLAYING;
}

const fh_game *foothold_game(void) {
    static const char *const buttons[] = {"left", "right", NULL};
    static const char *const levels[] = {"home", "locked", "journal", "busy", NULL};
    static const fh_game game = {.version = FH_GAME_VERSION,
                                 .buttons = buttons,
                                 .levels = levels,
                                 .state_size = DECLARED ? sizeof(int) : 0,
                                 .start = start,
                                 .tick = tick,
                                 .observe = observe};
    return &game;
}
