/* A runner with a double jump. Each level has one fault that breaks replays, and most act only deep
 * in the level, past two pits. With SOUND=1 it does the same job properly. */
#define _GNU_SOURCE
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include <foothold/game.h>

enum { LEFT = 1, RIGHT = 2, JUMP = 4, DEEP = 300, ENEMIES = 4 };

static bool SOUND;
static int LAST_PIT = 20;

typedef struct enemy {
    int weight;
    bool angry;
} enemy;

typedef struct hero {
    int x, y, vy, jumps;
    uint32_t was_held, random, ticks, blocked_until;
    double message_ends;
    bool dash_used, gate_open, has_read_sign, has_boots;
    int cleared, fade;
} hero;

static enum {
    GENERATOR,
    RAND,
    MESSAGE,
    ORDER,
    UNSET,
    STACK,
    SPARKLES,
    DASH,
    GATE,
    KEY,
    PID,
    LUCK,
    FADE,
    TROPHY,
    ASSIST
} fault;
static const char *const levels[] = {"generator", "rand",   "message", "order", "unset", "stack",
                                     "sparkles",  "dash",   "gate",    "key",   "pid",   "luck",
                                     "fade",      "trophy", "assist",  NULL};

static uint32_t wind_random = 1;
static bool dash_used;
static bool *gate_open;
static enemy *enemies[ENEMIES];
static uint64_t ticks_ever; /* outside the state, and harmless */

static int next_random(uint32_t *state) {
    *state = *state * 1664525 + 1013904223;
    return (int)(*state >> 24);
}

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Progress that no snapshot holds: a count of blocked signals. */
enum { MOST_SAVED = 20 };

static int saved_count(void) {
    sigset_t blocked;
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    int count = 0;
    while (sigismember(&blocked, SIGRTMIN + count)) count++;
    return count;
}

static void save_progress(const hero *h) {
    bool counts = fault == TROPHY ? h->x > 500 + LAST_PIT : fault == ASSIST && h->y < -20;
    if (!counts || saved_count() == MOST_SAVED) return;
    sigset_t next;
    sigemptyset(&next);
    sigaddset(&next, SIGRTMIN + saved_count());
    sigprocmask(SIG_BLOCK, &next, NULL);
}

static int by_address(const void *a, const void *b) {
    return *(enemy *const *)a < *(enemy *const *)b ? -1 : 1;
}

static void clear_enemies(hero *h) {
    enemy *order[ENEMIES];
    memcpy((void *)order, (const void *)enemies, sizeof order);
    if (!SOUND) qsort((void *)order, ENEMIES, sizeof(enemy *), by_address);
    for (int i = 0; i < ENEMIES; i++) h->x -= order[i]->weight * i;
    h->cleared = true;
}

__attribute__((noinline)) static int push_from_stack(void) {
    volatile unsigned char pushes[256];
    if (SOUND) pushes[9] = 0;
    __asm__ volatile("" : "+m"(pushes));
    return pushes[9] != 0;
}

static int true_chance(void) {
    unsigned char byte;
    if (syscall(SYS_getrandom, &byte, 1, 0) != 1) abort();
    return byte;
}

static void on_deep_double_jump(hero *h) {
    bool *used = SOUND ? &h->dash_used : &dash_used;
    if (fault == GENERATOR) h->x += next_random(SOUND ? &h->random : &wind_random) % 5;
    if (fault == RAND) h->x += (SOUND ? next_random(&h->random) : rand()) % 5; /* NOLINT(cert-*) */
    if (fault == ORDER && !h->cleared) clear_enemies(h);
    if (fault == UNSET && *(unsigned char *)&enemies[1]->angry) h->vy = 0;
    if (fault == STACK) h->x += push_from_stack();
    if (fault == SPARKLES) h->x += next_random(&h->random) % 5;
    if (fault == DASH && !*used) h->x += 12, *used = true;
    if (fault == PID && !SOUND) h->y += getpid() % 1009;
    if (fault == LUCK) h->x += (SOUND ? next_random(&h->random) : true_chance()) % 4 == 0;
}

static uint32_t unless_reading(hero *h, uint32_t held) {
    double now = seconds_now(); /* the sound twin reads the clock too, as a profiler would */
    if (h->x > DEEP && !h->has_read_sign) {
        h->has_read_sign = true;
        h->blocked_until = h->ticks + 60;
        h->message_ends = SOUND ? 0 : now + 1;
    }
    return (SOUND ? h->ticks < h->blocked_until : now < h->message_ends) ? 0 : held;
}

static bool over_pit(int x) {
    return (x > 80 && x < 120) || (x > 200 && x < 250) || (x > 480 && x < 480 + LAST_PIT);
}

static void walk(hero *h, uint32_t held) {
    bool *open = SOUND ? &h->gate_open : gate_open;
    if (h->x < -20 && fault == GATE) *open = true;
    if (h->x < -20 && fault == KEY) h->has_boots = true;
    if (fault == FADE && SOUND && h->x > DEEP) h->fade++;
    bool shut = (fault == GATE && !*open) || (fault == FADE && h->fade < 30);
    int speed = h->has_boots && h->x > DEEP ? 8 : 4;
    if (held & RIGHT && !(shut && h->x >= DEEP + 40)) h->x += speed;
    if (held & LEFT && h->x > -40) h->x -= speed;
}

#ifdef AUTOMATIC
static hero only;
#define HERO(state) ((void)(state), &only)
#else
#define HERO(state) (state)
#endif

static void tick(void *state, uint32_t held) {
    hero *h = HERO(state);
    if (fault == DASH || fault == GATE) ticks_ever++;
    h->ticks++;
    if (fault == MESSAGE) held = unless_reading(h, held);
    walk(h, held);
    if (held & ~h->was_held & JUMP && h->jumps < 2) {
        h->vy = 7;
        if (++h->jumps == 2 && h->x > DEEP) on_deep_double_jump(h);
    }
    h->was_held = held & JUMP;
    bool lands = h->y >= 0 && h->y + h->vy <= 0 && !over_pit(h->x);
    h->y += h->vy--;
    if (lands) h->y = h->vy = h->jumps = 0;
    save_progress(h);
}

static void observe(const void *state, fh_view *view) {
    const hero *h = HERO(state);
    view->status = h->y < -20 ? FH_DEAD : h->x > 500 + LAST_PIT ? FH_WON : FH_PLAYING;
    view->player = (fh_box){h->x, h->y, 12, 16};
    view->grounded = h->y == 0 && h->vy == 0;
    if (fault == ORDER) view->mode = (uintptr_t)enemies[0]; /* which is free to differ */
    view->ticks = ticks_ever;
    /* An arrow to the goal, for a player who has won before, or has often died. */
    if (fault >= TROPHY && !SOUND && h->x < 40 && saved_count() >= (fault == TROPHY ? 1 : 8))
        view->goal = (fh_box){540, 0, 16, 16};
}

static void draw(void *state, fh_canvas *canvas) {
    static uint32_t own_random;
    hero *h = HERO(state);
    (void)canvas;
    if (fault == SPARKLES && h->x > DEEP) next_random(SOUND ? &own_random : &h->random);
    if (fault == FADE && !SOUND && h->x > DEEP) h->fade++;
}

static uint64_t key(const void *state) {
    hero h = *(const hero *)HERO(state);
    if (fault != MESSAGE) h.ticks = 0;
    if (!SOUND) h.has_boots = false;
    uint64_t hash = 0;
    for (size_t i = 0; i < sizeof h; i++) hash = (hash ^ ((unsigned char *)&h)[i]) * 0x100000001B3u;
    return hash;
}

#ifdef KEYLESS
enum { HAS_KEY = false };
#else
enum { HAS_KEY = true };
#endif

static const char *start(void *state, const char *level, uint64_t seed) {
    ((hero *)HERO(state))->random = (uint32_t)seed;
    while (strcmp(levels[fault], level) != 0) fault++;
    gate_open = calloc(1, sizeof *gate_open);
    for (int i = 0; i < ENEMIES; i++) {
        enemies[i] = malloc(sizeof(enemy));
        enemies[i]->weight = 1 + 2 * i;
        if (SOUND) enemies[i]->angry = false;
    }
    return NULL;
}

const fh_game *foothold_game(void) {
    static const char *const buttons[] = {"left", "right", "jump", NULL};
    static const fh_param params[] = {FH_PARAM(SOUND), FH_PARAM(LAST_PIT), {0}};
    static const fh_game game = {.version = FH_GAME_VERSION,
                                 .y_up = true,
                                 .buttons = buttons,
                                 .levels = levels,
                                 .params = params,
#ifndef AUTOMATIC
                                 .state_size = sizeof(hero),
#endif
                                 .start = start,
                                 .tick = tick,
                                 .observe = observe,
                                 .key = HAS_KEY ? key : NULL,
                                 .draw = draw};
    return &game;
}
