/* A walk along a pier, to the right. A level is named for the fault that any jump past the middle
 * commits, so walking wins. In "forced" every step past the middle crashes, "walled" cannot be won,
 * and "two" has a second crash to the left of the start. "sound" has no fault. */
#include <foothold/game.h>

#include <assert.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

#define APART __attribute__((noinline)) static

enum { LEFT = 1, RIGHT = 2, JUMP = 4 };
enum { MIDDLE = 40, WALL = 120, GOAL = 400, SPEED = 2 };

typedef struct walker {
    int x, y, vy;
} walker;

static char level[32];
static int *volatile nowhere;
static void (*volatile no_function)(void);
static volatile int zero, too_long = 24, sink;
static void *volatile block;

static bool is(const char *name) {
    return strcmp(level, name) == 0;
}

__attribute__((always_inline)) static inline void poke(void) {
    *nowhere = 1; /* the line of the fault */
}

APART void splash(void) {
    poke();
    sink++;
}

APART void recurse(int depth) { /* NOLINT(misc-no-recursion) */
    if (depth >= zero) recurse(depth + 1);
    sink++;
}

APART void overrun(void) {
    char name[8];
    memset(name, 'x', (size_t)too_long);
    puts(name);
}

APART void smash(void) {
    char name[8];
    volatile char *volatile place = name;
    for (int i = 0; i < 4 * too_long; i++) place[i] = 'x';
}

static void *run_thread(void *unused) {
    splash();
    return unused;
}

static void on_own_stack(void) {
    static char stack[64 * 1024];
    static ucontext_t back, own;
    getcontext(&own);
    own.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    makecontext(&own, splash, 0);
    swapcontext(&back, &own);
}

APART void misbehave(const walker *hero) {
    if (is("segv") || is("walled") || is("two")) splash();
    if (is("assert")) assert(hero->y == 0);
    if (is("null")) no_function();
    if (is("divide")) sink = too_long / zero;
    if (is("trap")) __builtin_trap();
    if (is("overflow")) recurse(0);
    if (is("fortify")) overrun();
    if (is("smash")) smash();
    if (is("exit")) exit(3);
    if (is("stack")) on_own_stack();
    if (is("free")) {
        block = malloc(32);
        free(block);
        free(block); /* NOLINT(clang-analyzer-unix.Malloc) */
    }
    pthread_t thread;
    if (is("thread") && pthread_create(&thread, NULL, run_thread, NULL) == 0)
        pthread_join(thread, NULL);
    sink = 0;
}

static walker undeclared;

static const char *start(void *state, const char *name, uint64_t seed) {
    (void)state, (void)seed;
    snprintf(level, sizeof level, "%s", name);
    return NULL;
}

static void tick(void *state, uint32_t held) {
    walker *hero = state ? state : &undeclared;
    hero->vy = hero->y ? hero->vy - 1 : held & JUMP ? 4 : 0;
    hero->y += hero->vy;
    if (held & RIGHT && !(is("walled") && hero->x >= WALL)) hero->x += SPEED;
    if (held & LEFT && hero->x > -4 * SPEED) hero->x -= SPEED;
    if (is("two")) assert(hero->x >= 0);
    if (is("forced") && hero->x > MIDDLE) splash();
    if (hero->x > MIDDLE && hero->y) misbehave(hero);
    sink = 0;
}

static void observe(const void *state, fh_view *view) {
    const walker *hero = state ? state : &undeclared;
    view->player = (fh_box){hero->x, hero->y, 8, 8};
    view->grounded = !hero->y;
    if (hero->x >= GOAL) view->status = FH_WON;
}

const fh_game *foothold_game(void) {
    static const char *const buttons[] = {"left", "right", "jump", NULL};
    static const fh_game game = {.version = FH_GAME_VERSION,
                                 .name = "pier",
                                 .y_up = true,
                                 .buttons = buttons,
#ifdef DECLARED
                                 .state_size = sizeof(walker),
#endif
                                 .start = start,
                                 .tick = tick,
                                 .observe = observe};
    return &game;
}
