/* A runner on a long floor that ends in a cliff, with no other side. Its many rooms make the
 * frontier large enough for the search to part into islands. Level "plain" is just that. The others
 * are named for what they do once the process has forked: see `misbehave`. */
#include <foothold/game.h>

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LEFT = 1, RIGHT = 2, JUMP = 4 };
enum { SIZE = 8, SPEED = 3, JUMP_V = 9, MIDDLE = 300, CLIFF = 600, ROOM = 12 };

typedef struct runner {
    int x, y, vy; /* y is up, and 0 on the floor */
    int age;      /* rules out a proof */
} runner;

static char level_name[32];
static bool is_first, is_second; /* of two islands */
static volatile bool *second_has_run;
static int ticks_run, file;

#ifdef AUTOMATIC
static runner only;
#define RUNNER(state) ((void)(state), &only)
#define STATE_SIZE 0
#else
#define RUNNER(state) (state)
#define STATE_SIZE sizeof(runner)
#endif

static bool is(const char *name) {
    return strcmp(level_name, name) == 0;
}

static void become_first(void) {
    is_first = true;
}

static void become_second(void) {
    is_second = true;
}

static void *rest(void *unused) {
    for (;;) pause();
    return unused;
}

/* Opens a named pipe, if the test has made one, so that it knows when the hang has begun. */
static void hang(void) {
    FILE *mark = fopen("hanging", "w");
    if (mark) fclose(mark);
    rest(NULL);
}

static const char *start(void *state, const char *level, uint64_t seed) {
    (void)state, (void)seed;
    strncpy(level_name, level, sizeof level_name - 1);
    if (is("plain")) return NULL;
    pthread_atfork(NULL, become_first, become_second);
    if (is("meet"))
        second_has_run = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (is("reader")) file = open("foothold.ini", O_RDONLY);
    pthread_t thread;
    return is("threaded") && pthread_create(&thread, NULL, rest, NULL) ? "no thread" : NULL;
}

static void misbehave(const runner *hero) {
    if (is_second && is("meet")) *second_has_run = true;
    while (is("meet") && !*second_has_run) usleep(100);
    if (hero->x < MIDDLE) return;
    if (is("reader") && is_first && lseek(file, 0, SEEK_CUR) != 0) abort();
    if (is("both-die")) is_first ? abort() : exit(7);
    if (!is_second) return;
    if (is("abort") || is("threaded")) abort();
    if (is("reader")) lseek(file, 1, SEEK_SET);
    if (is("exit")) exit(0);
    if (is("hang")) hang();
}

static bool grounded(const runner *hero) {
    return hero->y == 0 && hero->x < CLIFF;
}

static void tick(void *state, uint32_t held) {
    runner *hero = RUNNER(state);
    hero->age++;
    ticks_run++;
    hero->vy = !grounded(hero) ? hero->vy - 1 : held & JUMP ? JUMP_V : 0;
    if (held & RIGHT) hero->x += SPEED;
    if (held & LEFT && hero->x > 0) hero->x -= SPEED;
    hero->y += hero->vy;
    if (is_first || is_second) misbehave(hero);
}

static void observe(const void *state, fh_view *view) {
    const runner *hero = RUNNER(state);
    view->player = (fh_box){hero->x, hero->y, SIZE, SIZE};
    view->grounded = grounded(hero);
    view->room = (uint32_t)(hero->x < CLIFF - ROOM ? hero->x / ROOM : CLIFF / ROOM);
    if (hero->y < -4 * SIZE) view->status = FH_DEAD;
    /* Level "prize" is won past the middle, but only in the second island or in a plain replay. */
    if (hero->x > MIDDLE && (is_second || ticks_run == hero->age) && is("prize"))
        view->status = FH_WON;
}

const fh_game *foothold_game(void) {
    static const char *const buttons[] = {"left", "right", "jump", NULL};
    static const fh_game game = {.version = FH_GAME_VERSION,
                                 .name = "cliff",
                                 .y_up = true,
                                 .buttons = buttons,
                                 .state_size = STATE_SIZE,
                                 .start = start,
                                 .tick = tick,
                                 .observe = observe};
    return &game;
}
