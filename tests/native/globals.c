/* Each level keeps its state in another of the places that C games use. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <threads.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>
#include <wchar.h>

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

/* Memory that the C library allocates for its caller, or that becomes writable later. */
static void use_library_blocks(uint32_t held) {
    static char *line, *paged, *reserved, *resolved;
    static size_t room;
    if (!line) {
        FILE *file = fopen("data", "r");
        if (!file || getline(&line, &room, file) < 0) abort();
        fclose(file);
        paged = memset(valloc(64), 0, 64);
        resolved = realpath(".", NULL);
        reserved = mmap(NULL, 64 << 20, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        mprotect(reserved, 4096, PROT_READ | PROT_WRITE);
    }
    char *counts[] = {line, paged, reserved, resolved};
    for (size_t i = 0; i < 4; i++) mix((uint64_t)(*counts[i] = (char)(*counts[i] + held + i)));
}

/* The kernel writes to pages that the game has not. */
static void read_by_other_calls(uint32_t held) {
    unsigned char *at = big + (extra + held) % 40 * (BIG / 40) / 64 * 64;
    int file = open("data", O_RDONLY);
    if (pread(file, at, 20000, held) != 20000 || stat("data", (void *)(at + 40960)) != 0 ||
        uname((void *)(at + 81920)) != 0)
        abort();
    close(file);
    mix(at[12345] + (uint64_t)((struct stat *)(void *)(at + 40960))->st_size);
}

static void use_library_state(uint32_t held) {
    static char table[256];
    if (held == 1) initstate((unsigned)extra, table, sizeof table);
    if (held == 2) seed48((unsigned short[]){1, 2, (unsigned short)extra});
    if (held == 3) setenv("STEP", extra % 2 ? "odd" : "even", 1);
    const char *step = getenv("STEP");
    mix((uint64_t)random() + (uint64_t)mrand48() + (step ? (uint64_t)*step : 0));
    if (held == 3) wprintf(L"wide %d\n", (int)held);
}

static void use_other_sleeps(uint32_t held) {
    struct timespec before, after;
    clock_gettime(CLOCK_MONOTONIC, &before);
    if (held == 0) thrd_sleep(&(struct timespec){20, 0}, NULL);
    if (held == 1) poll(NULL, 0, 20000);
    if (held == 2) select(0, NULL, NULL, NULL, &(struct timeval){20, 0});
    if (held == 3) sleep(20);
    clock_gettime(CLOCK_MONOTONIC, &after);
    if (after.tv_sec != before.tv_sec + 20 || after.tv_nsec != before.tv_nsec) abort();
    mix(held);
}

/* Writes a save as careful games do, and reads it back on a later tick. */
static void save_and_load(uint32_t held) {
    unsigned long saved = 0;
    FILE *file = fopen("save", "r");
    if (file && fread(&saved, sizeof saved, 1, file) != 1) abort();
    if (file) fclose(file);
    mix(saved + held);
    if (held == 3) remove("save");
    if (held != 1) return;
    file = fopen("save.new", "w");
    fwrite(&extra, sizeof saved, 1, file);
    if (fclose(file) != 0 || rename("save.new", "save") != 0) abort();
}

static ucontext_t caller, script;

static void run_script(void) {
    for (volatile uint64_t counts[2000] = {0};; counts[extra % 2000]++) {
        mix(counts[extra % 2000] + (uint64_t)runner_x);
        swapcontext(&script, &caller);
    }
}

static void use_own_stack(uint32_t held) {
    if (!script.uc_stack.ss_sp) {
        getcontext(&script);
        script.uc_stack = (stack_t){.ss_sp = big, .ss_size = 1 << 16};
        makecontext(&script, run_script, 0);
    }
    mix(held);
    swapcontext(&caller, &script);
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static uint32_t request;
static atomic_uint beats;

static void *serve_requests(void *unused) {
    static _Thread_local uint64_t total;
    for (pthread_mutex_lock(&lock);; request = 0, pthread_cond_broadcast(&changed)) {
        while (!request) pthread_cond_wait(&changed, &lock);
        mix(total += request);
    }
    return unused;
}

static void *beat(void *unused) {
    for (;; beats++) usleep(5000);
    return unused;
}

static void *load_in_background(void *pipe_end) {
    usleep(1000);
    if (write(*(int *)pipe_end, &extra, sizeof extra) < 0) abort();
    pthread_exit(NULL);
}

/* A worker, a timer, and threads that come and go. */
static void use_threads(uint32_t held) {
    static pthread_t worker, timer;
    if (!worker) {
        pthread_create(&worker, NULL, serve_requests, NULL);
        pthread_create(&timer, NULL, beat, NULL);
    }
    pthread_mutex_lock(&lock);
    request = held + 1;
    pthread_cond_broadcast(&changed);
    while (held == 1 && request) pthread_cond_wait(&changed, &lock);
    pthread_mutex_unlock(&lock);
    mix(beats);
    int ends[2];
    pthread_t loader;
    uint64_t loaded;
    if (held != 2 || pipe(ends) != 0) return;
    pthread_create(&loader, NULL, load_in_background, &ends[1]);
    if (read(ends[0], &loaded, sizeof loaded) < 0 || pthread_join(loader, NULL) != 0) abort();
    close(ends[0]), close(ends[1]);
    mix(loaded);
}

/* The door is opened by a thread that sleeps. */
static void *open_door_later(void *unused) {
    sleep(5);
    wall = 1000;
    return unused;
}

static void wait_for_timer(uint32_t held) {
    static pthread_t timer;
    (void)held;
    if (timer) return;
    wall = 92;
    pthread_create(&timer, NULL, open_door_later, NULL);
}

static void spin_for_thread(uint32_t held) {
    static pthread_t timer;
    if (!timer) pthread_create(&timer, NULL, beat, NULL);
    while (beats < 2) continue;
    mix(held);
}

static void on_signal(int number) {
    close(open("save", O_WRONLY | O_CREAT, 0644));
    mix((uint64_t)number);
}

static void use_signals(uint32_t held) {
    if (!extra) signal(SIGUSR1, SIG_IGN), signal(SIGSEGV, on_signal);
    if (held == 1) signal(SIGUSR1, on_signal);
    if (held == 2) signal(SIGUSR1, SIG_IGN);
    raise(SIGUSR1);
    use_big(held);
}

static void run_program(uint32_t held) {
    if (held) mix((uint64_t)system("touch save")); /* NOLINT(cert-env33-c) */
}

static void fork_and_run_program(uint32_t held) {
    if (!held) return;
    if (fork() == 0) _exit(execlp("touch", "touch", "save", NULL));
    wait(NULL);
}

/* What goes in through the mapping must come out of the file, and the other way round. */
static void map_save(uint32_t held) {
    int file = open("save", O_RDWR | O_CREAT, 0644);
    if (ftruncate(file, 8192 + (off_t)runner_x) != 0) abort();
    uint64_t *saved = mmap(NULL, 8192, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0), copy = 0;
    saved[600] += held;
    if (pread(file, &copy, 8, 4800) != 8 || pwrite(file, &copy, 8, 0) != 8 ||
        saved[0] != saved[600])
        abort();
    mix(copy);
    munmap(saved, 8192);
    close(file);
}

static void set_alarm(uint32_t held) {
    alarm(held);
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

static const struct {
    const char *level;
    void (*habit)(uint32_t);
} habits[] = {{"plain", use_nothing},
              {"heap", use_heap},
              {"big", use_big},
              {"tls", use_thread_local},
              {"chance", use_chance},
              {"rand", first_rand},
              {"clocks", use_clocks},
              {"door", wait_for_door},
              {"file", read_file},
              {"stream", read_stream},
              {"blocks", use_library_blocks},
              {"calls", read_by_other_calls},
              {"library", use_library_state},
              {"sleeps", use_other_sleeps},
              {"save", save_and_load},
              {"stack", use_own_stack},
              {"threads", use_threads},
              {"timer", wait_for_timer},
              {"spin", spin_for_thread},
              {"signals", use_signals},
              {"system", run_program},
              {"exec", fork_and_run_program},
              {"shared", map_save},
              {"alarm", set_alarm},
              {"free-twice", free_twice},
              {"segv", write_nowhere}};

enum { HABITS = sizeof habits / sizeof *habits };

static void (*habit)(uint32_t);

static const char *start(void *state, const char *level, uint64_t seed) {
    (void)seed;
    for (size_t i = 0; i < HABITS; i++)
        if (strcmp(level, habits[i].level) == 0) habit = habits[i].habit;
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
    static const char *levels[HABITS + 1];
    for (size_t i = 0; i < HABITS; i++) levels[i] = habits[i].level;
    static const fh_game game = {.version = FH_GAME_VERSION,
                                 .buttons = runner_buttons,
                                 .levels = levels,
                                 .params = runner_params,
                                 .start = start,
                                 .tick = tick,
                                 .observe = observe};
    return &game;
}
