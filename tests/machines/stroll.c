/* A walk to the right. The level's name says what else each tick does. */
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include <foothold/game.h>

enum { RIGHT = 2, GOAL = 200, LEAK_BYTES = 100000, HOARD_BYTES = 1 << 30, STOP_NS = 500000000 };

static char level_name[32];
static int own_x;
static char *volatile block;

static bool is(const char *name) {
    return strcmp(level_name, name) == 0;
}

static const char *start(void *state, const char *level, uint64_t seed) {
    (void)state, (void)seed;
    strncpy(level_name, level, sizeof level_name - 1);
    return NULL;
}

static void *spin(void *unused) {
    for (volatile bool on = true; on;) continue;
    return unused;
}

static void stop_for_a_while(void) {
    timer_t timer;
    struct sigevent wake = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGCONT};
    if (timer_create(CLOCK_MONOTONIC, &wake, &timer) != 0) abort();
    timer_settime(timer, 0, &(struct itimerspec){{0, STOP_NS}, {0, STOP_NS}}, NULL);
    raise(SIGSTOP);
    timer_delete(timer);
}

/* Like most games, it takes memory for granted. */
static void use_once(void) {
    if (is("stopped")) stop_for_a_while();
    if (is("paused")) pause();
    if (is("spins")) spin(NULL);
    if (is("joins")) {
        pthread_t thread;
        if (pthread_create(&thread, NULL, spin, NULL) == 0) pthread_join(thread, NULL);
    }
    if (is("malloc") || is("null")) block = is("null") ? NULL : malloc(HOARD_BYTES);
    if (is("mmap"))
        block = mmap(NULL, HOARD_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the planted fault. */
    if (is("malloc") || is("mmap") || is("null")) *block = 1;
}

static void tick(void *state, uint32_t held) {
    static bool used;
    int *x = DECLARED ? state : &own_x;
    if (held == RIGHT && !((is("wall") || is("leak")) && *x == GOAL / 2)) ++*x;
    if (!used) use_once();
    used = true;
    if (is("leak")) memset(block = malloc(LEAK_BYTES), 1, LEAK_BYTES);
}

static void observe(const void *state, fh_view *view) {
    int x = DECLARED ? *(const int *)state : own_x;
    view->player = (fh_box){x, 0, 8, 8};
    view->grounded = true;
    view->status = x >= GOAL ? FH_WON : FH_PLAYING;
}

const fh_game *foothold_game(void) {
    static const char *const buttons[] = {"left", "right", NULL};
    static const fh_game game = {.version = FH_GAME_VERSION,
                                 .name = "stroll",
                                 .buttons = buttons,
                                 .state_size = DECLARED ? sizeof(int) : 0,
                                 .start = start,
                                 .tick = tick,
                                 .observe = observe};
    return &game;
}
