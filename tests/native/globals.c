/* Each level keeps its state in another of the places that C games use. */
#define _GNU_SOURCE
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "runner.h"

/* NOLINTBEGIN(cert-msc30-c, cert-msc50-cpp, clang-analyzer-unix.Malloc) */

enum { BIG = 8 << 20 };

static uint64_t extra;
static int wall = 1000;
static unsigned char big[BIG], *big_heap, *mapped;
static FILE *stream;
static time_t began;

static void mix(uint64_t value) {
    extra = extra * 1099511628211u + value;
}

static void use_nothing(uint32_t held) {
    (void)held;
}

static void use_heap(uint32_t held) {
    static char *words[16];
    static size_t *grown, count;
    char **word = &words[(count * 7 + held) % 16];
    if (*word) mix((uint64_t)(*word)[0]++);
    free(*word);
    if (held == 0) *word = strdup("idle");
    if (held == 1 && asprintf(word, "%zu", count) < 0) abort();
    if (held == 2) *word = calloc(1, 3000 + count);
    if (held == 3) *word = memset(aligned_alloc(256, 256), 3, 256);
    if (held == 3 && (uintptr_t)*word % 256) abort();
    grown = reallocarray(grown, count + 1, sizeof *grown);
    grown[count] = held + (count ? grown[count / 2] : 0);
    mix(grown[count++]);
}

static void use_big(uint32_t held) {
    size_t at = (extra + held) % 40 * (BIG / 40);
    mix(big[at]++ + big_heap[at]++ + mapped[at]++ + at);
}

static void use_thread_local(uint32_t held) {
    static _Thread_local uint64_t total = 5;
    mix(total += held);
}

static void use_chance(uint32_t held) {
    static char list[] = "a,b,c,d,e,f,g,h";
    uint32_t entropy = 0;
    if (held & JUMP && getrandom(&entropy, sizeof entropy, 0) < 0) abort();
#if __GLIBC_PREREQ(2, 36)
    entropy += arc4random() + arc4random_uniform(6);
#endif
    const char *next = strtok(extra ? NULL : list, ",");
    mix((uint64_t)rand() + (uint64_t)random() + (uint64_t)lrand48() + entropy + (next ? *next : 0));
}

static void first_rand(uint32_t held) {
    (void)held;
    extra = (uint64_t)rand();
}

static void use_clocks(uint32_t held) {
    struct timespec precise;
    struct timeval rough;
    clock_gettime(CLOCK_MONOTONIC, &precise);
    gettimeofday(&rough, NULL);
    if (held == 1) sleep(100);
    for (clock_t until = clock() + 2000; held == 2 && clock() < until;) continue;
    mix((uint64_t)(precise.tv_nsec + rough.tv_usec + localtime(&rough.tv_sec)->tm_sec));
}

/* Nothing but the clock tells the waiting runner from the one who has just arrived. */
static void wait_for_door(uint32_t held) {
    (void)held;
    if (runner_x >= 92) wall = time(NULL) - began >= 5 ? 1000 : 92;
}

static void read_file(uint32_t held) {
    FILE *file = fopen("data", "r");
    size_t at = (extra + held) % 40 * (BIG / 41);
    if (!file || fread(big + at, 1, 20000, file) != 20000) abort();
    fclose(file);
    printf("read at %zu\n", at);
    mix(big[at + 12345]);
}

static void read_stream(uint32_t held) {
    mix((uint64_t)fgetc(stream) + held);
}

static void *do_nothing(void *unused) {
    return unused;
}

static void make_thread(uint32_t held) {
    pthread_t thread;
    if (held && pthread_create(&thread, NULL, do_nothing, NULL) == 0) pthread_join(thread, NULL);
}

static void free_twice(uint32_t held) {
    void *volatile block = malloc(8);
    free(block);
    if (held && runner_x > 20) free(block);
}

static void write_nowhere(uint32_t held) {
    use_big(held);
    if (runner_x > 20) *(volatile char *)runner_buttons[0] = 'x';
}

/* NOLINTEND(cert-msc30-c, cert-msc50-cpp, clang-analyzer-unix.Malloc) */

static const char *const levels[] = {"plain",  "heap",       "big",  "tls",  "chance",
                                     "rand",   "clocks",     "door", "file", "stream",
                                     "thread", "free-twice", "segv", NULL};
static void (*const habits[])(uint32_t) = {
    use_nothing,   use_heap,  use_big,     use_thread_local, use_chance, first_rand,   use_clocks,
    wait_for_door, read_file, read_stream, make_thread,      free_twice, write_nowhere};
static void (*habit)(uint32_t);

static const char *start(void *state, const char *level, uint64_t seed) {
    (void)seed;
    for (size_t i = 0; levels[i]; i++)
        if (strcmp(level, levels[i]) == 0) habit = habits[i];
    big_heap = calloc(BIG, 1);
    mapped = mmap(NULL, BIG, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    stream = fopen("data", "r");
    began = time(NULL);
    return state ? "state is not NULL" : NULL;
}

static void tick(void *state, uint32_t held) {
    (void)state;
    habit(held);
    runner_tick(held, wall);
}

static void observe(const void *state, fh_view *view) {
    (void)state;
    runner_observe(view, extra);
}

const fh_game *foothold_game(void) {
    static const fh_game game = {.version = FH_GAME_VERSION,
                                 .buttons = runner_buttons,
                                 .levels = levels,
                                 .params = runner_params,
                                 .start = start,
                                 .tick = tick,
                                 .observe = observe};
    return &game;
}
