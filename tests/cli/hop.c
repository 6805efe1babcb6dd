/* A runner on a floor with one pit, who misbehaves on request.
 *
 * The level "flat" has no pit, "gap" one that a jump clears, and "chasm" one that it does not.
 * "endless" goes on for ever, and "fickle" is won only in a process that has played for long.
 * "sated" hangs on the tick after a process's first win, and "shy" at a win that no restore led to.
 * A level named FAULT-ENTRY, such as "abort-tick", is flat, and commits that fault in that entry:
 * in `start`, or else in the air past the middle. $HOP_FLAW spoils the module itself, and
 * $HOP_LEVELS names its levels, with | between them. */
#include <foothold/game.h>

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LEFT = 1, RIGHT = 2, JUMP = 4 };
enum { SIZE = 8, SPEED = 4, MIDDLE = 40 };

static int JUMP_V = 6, PIT_X = 60;
static double GOAL_X = 160;
static bool MENDED; /* turns the level's fault off */

typedef struct hop {
    int x, y, vy; /* y is up, and 0 on the floor */
} hop;

static int pit_width;
static bool endless, sated, shy;
static bool has_won, was_restored; /* in this process */
static int ticks_to_wait;          /* outside the state, which is the fault of "fickle" */
static char fault[32], faulty_entry[32];

static int overflow(int depth) { /* NOLINT(misc-no-recursion) */
    volatile int frame[256] = {depth};
    return depth < 0 ? 0 : overflow(depth + 1) + frame[0];
}

/* Opens a named pipe, if the test has made one, so that it knows when the hang has begun. */
static void hang(void) {
    FILE *mark = fopen("hanging", "w");
    if (mark) fclose(mark);
    for (;;) pause();
}

static void eat_memory(void) {
    enum { BITE = 1 << 20, MOST_BITES = 900 };
    static char *volatile bites[MOST_BITES];
    for (int i = 0; i < MOST_BITES; i++) {
        bites[i] = malloc(BITE);
        if (bites[i]) memset(bites[i], 1, BITE);
    }
    hang();
}

static bool is(const char *name) {
    return strcmp(fault, name) == 0;
}

/* What a game may do without being at fault. */
static void be_untidy(void) {
    static bool done;
    if (done) return;
    done = true;
    if (is("fork") && fork() > 0) wait(NULL); /* the child returns into the checker's code */
    if (is("spawn") && fork() == 0)
        for (;;) pause();
    if (is("close"))
        for (int descriptor = 0; descriptor < 64; descriptor++) close(descriptor);
    if (is("read")) printf("read %d\n", getchar());
    if (is("print")) {
        fputs("chatter on stderr\n", stderr);
        for (int line = 0; line < 20000; line++) printf("chatter %d\n", line);
    }
}

static void misbehave(const char *entry) {
    if (MENDED || strcmp(entry, faulty_entry) != 0) return;
    if (is("segv")) {
        puts("last words");
        signal(SIGSEGV, SIG_DFL); /* the same death with and without a sanitizer */
        raise(SIGSEGV);
    }
    if (is("abort")) abort();
    if (is("pipe")) raise(SIGPIPE);
    if (is("exit")) exit(0);
    if (is("overflow")) overflow(0);
    if (is("hang")) hang();
    if (is("eat")) eat_memory();
    be_untidy();
}

static const char *start(void *state, const char *level, uint64_t seed) {
    (void)state, (void)seed;
    if (strcmp(level, "refused") == 0) return "no such map";
    if (strcmp(level, "gap") == 0) pit_width = 36;
    if (strcmp(level, "chasm") == 0) pit_width = 80;
    endless = strcmp(level, "endless") == 0;
    sated = strcmp(level, "sated") == 0;
    shy = strcmp(level, "shy") == 0 && !MENDED;
    if (strcmp(level, "fickle") == 0) ticks_to_wait = 2000;
    if (sscanf(level, "%31[a-z]-%31s", fault, faulty_entry) == 2) misbehave("start");
    return NULL;
}

static bool grounded(const hop *hero) {
    return hero->y == 0 && (hero->x < PIT_X || hero->x >= PIT_X + pit_width);
}

static void tick(void *state, uint32_t held) {
    hop *hero = state;
    static hop last;
    was_restored |= memcmp(hero, &last, sizeof last) != 0;
    if (sated && has_won) hang();
    if (ticks_to_wait) ticks_to_wait--;
    if (!grounded(hero)) hero->vy--;
    if (grounded(hero)) hero->vy = held & JUMP ? JUMP_V : 0;
    if (held & RIGHT) hero->x += SPEED;
    if (held & LEFT && hero->x > 0) hero->x -= SPEED;
    hero->y += hero->vy;
    if (grounded(hero)) hero->vy = 0;
    if (hero->x > MIDDLE && hero->y > 0) misbehave("tick");
    last = *hero;
}

static void observe(const void *state, fh_view *view) {
    const hop *hero = state;
    if (hero->x > MIDDLE && hero->y > 0) misbehave("observe");
    view->player = (fh_box){hero->x, hero->y, SIZE, SIZE};
    view->grounded = grounded(hero);
    /* The goal hangs in the air, so no route avoids the place of the faults. */
    if (hero->x >= GOAL_X && hero->y > 0 && !endless && !ticks_to_wait) view->status = FH_WON;
    if (hero->y < 0 || (hero->x > GOAL_X + 2 * SIZE && !endless)) view->status = FH_DEAD;
    has_won |= view->status == FH_WON;
    if (shy && has_won && !was_restored) hang();
}

static const char *const *split_levels(const char *names) {
    static char copy[1024];
    static const char *levels[sizeof copy];
    snprintf(copy, sizeof copy, "%s", names);
    size_t count = 0;
    for (const char *name = strtok(copy, "|"); name; name = strtok(NULL, "|"))
        levels[count++] = name;
    return levels;
}

const fh_game *foothold_game(void) {
    static const char *const buttons[] = {"left", "right", "jump", NULL};
    static const char *const levels[] = {"flat", "gap", NULL};
    static const fh_param params[] = {
        FH_PARAM(JUMP_V), FH_PARAM(PIT_X), FH_PARAM(GOAL_X), FH_PARAM(MENDED), {0}};
    static fh_game game = {.version = FH_GAME_VERSION,
                           .name = "hop",
                           .y_up = true,
                           .buttons = buttons,
                           .levels = levels,
                           .params = params,
                           .state_size = sizeof(hop),
                           .start = start,
                           .tick = tick,
                           .observe = observe};
    const char *names = getenv("HOP_LEVELS"), *flaw = getenv("HOP_FLAW");
    if (names) game.levels = split_levels(names);
    if (!flaw) return &game;
    if (strcmp(flaw, "abort") == 0) {
        puts("no assets here");
        abort();
    }
    if (strcmp(flaw, "future") == 0) game.version = FH_GAME_VERSION + 1;
    if (strcmp(flaw, "unversioned") == 0) game.version = 0;
    if (strcmp(flaw, "tickless") == 0) game.tick = NULL;
    if (strcmp(flaw, "blind") == 0) game.observe = NULL;
    if (strcmp(flaw, "backward") == 0) game.tick_hz = -60;
    if (strcmp(flaw, "empty") == 0) game.levels = NULL;
    return strcmp(flaw, "null") == 0 ? NULL : &game;
}
