/* Virtual time. It moves on by one tick's length with each tick, and waiting takes no real time.
 * Reading a clock makes no system call, so those functions are replaced here. */
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "agent/inner.h"
#include "agent/threads.h"

enum { NANO = 1000 * 1000 * 1000, PATIENT_READS = 1000, SPIN_STEP_NS = NANO / 10000 };
enum { WINDOW_SLEEP_NS = NANO / 2000 };

/* Seconds at the level's start. The date follows the seed, for games that seed from it. */
static const int64_t first_date = 1700000000, first_uptime = 1000, first_cpu_time = 10;

/* In every snapshot. */
static struct clocks {
    int64_t busy_until; /* a sleep or a frame puts the clocks ahead of the ticks */
    int64_t held_at;
    int64_t frame_at;
    double first_frame;
    bool has_frames;
} * clocks;

void clocks_open(void) {
    clocks = system_allocate(sizeof *clocks);
    clocks->held_at = NEVER;
}

int64_t clocks_now(void) {
    if (clocks->held_at != NEVER) return clocks->held_at;
    if (agent.options.whole_process) return clocks->busy_until;
    int64_t by_ticks = (int64_t)(*agent.options.ticks * (double)NANO / agent.tick_hz + 0.5);
    return clocks->has_frames || clocks->busy_until > by_ticks ? clocks->busy_until : by_ticks;
}

void clocks_advance(int64_t time) {
    if (time > clocks_now()) clocks->busy_until = time;
}

void clocks_rewind(int64_t time) {
    clocks->busy_until = time;
}

void clocks_hold(int64_t time) {
    clocks->held_at = time;
}

void clocks_next_frame(double seconds) {
    clocks_advance(clocks->frame_at + (int64_t)(seconds * NANO + 0.5));
    clocks->frame_at = clocks_now();
}

void agent_set_frame_time(double now) {
    if (!agent.holds_all || agent.options.whole_process) return;
    if (!clocks->has_frames) clocks->first_frame = now - (double)clocks_now() / NANO;
    clocks->has_frames = true;
    double since = now - clocks->first_frame;
    if (since > -1e9 && since < 1e9) clocks->busy_until = (int64_t)(since * NANO + 0.5);
}

int64_t clocks_origin(clockid_t which) {
    if (which == CLOCK_REALTIME || which == CLOCK_REALTIME_COARSE || which == CLOCK_TAI)
        return (first_date + (int64_t)(agent.options.seed % 100000000)) * NANO;
    bool is_cpu = which == CLOCK_PROCESS_CPUTIME_ID || which == CLOCK_THREAD_CPUTIME_ID;
    return (is_cpu ? first_cpu_time : first_uptime) * NANO;
}

static int64_t after(int64_t start, const struct timespec *span) {
    bool endless = !span || span->tv_sec > NEVER / NANO / 2;
    return endless ? NEVER : start + (int64_t)span->tv_sec * NANO + span->tv_nsec;
}

int64_t clocks_after(const struct timespec *span) {
    return after(clocks_now(), span);
}

int64_t clocks_at(clockid_t which, const struct timespec *moment) {
    return after(-clocks_origin(which), moment);
}

static void sleep_until(int64_t deadline) {
    bool inside = agent_inside;
    agent_inside = false;
    threads_wait(NULL, deadline);
    agent_inside = inside;
}

struct timespec clocks_read(clockid_t which) {
    agent.clock_was_read = true;
    /* A game that spins until the clock moves would never return, so time gives way to it. */
    if (++agent_clock_reads > PATIENT_READS) sleep_until(clocks_now() + SPIN_STEP_NS);
    int64_t now = clocks_origin(which) + clocks_now();
    return (struct timespec){now / NANO, now % NANO};
}

REPLACES int clock_gettime(clockid_t which, struct timespec *out) {
    FIND_REAL(clock_gettime);
    if (!CALLER_IS_VIRTUAL()) return real(which, out);
    *out = clocks_read(which);
    return 0;
}

REPLACES int gettimeofday(struct timeval *restrict out, void *restrict zone) {
    FIND_REAL(gettimeofday);
    if (!CALLER_IS_VIRTUAL()) return real(out, zone);
    struct timespec now = clocks_read(CLOCK_REALTIME);
    *out = (struct timeval){now.tv_sec, now.tv_nsec / 1000};
    return 0;
}

REPLACES int timespec_get(struct timespec *out, int base) {
    FIND_REAL(timespec_get);
    if (!CALLER_IS_VIRTUAL() || base != TIME_UTC) return real(out, base);
    *out = clocks_read(CLOCK_REALTIME);
    return base;
}

REPLACES time_t time(time_t *out) {
    FIND_REAL(time);
    if (!CALLER_IS_VIRTUAL()) return real(out);
    time_t now = clocks_read(CLOCK_REALTIME).tv_sec;
    if (out) *out = now;
    return now;
}

REPLACES clock_t clock(void) {
    FIND_REAL(clock);
    if (!CALLER_IS_VIRTUAL()) return real();
    struct timespec now = clocks_read(CLOCK_PROCESS_CPUTIME_ID);
    return now.tv_sec * CLOCKS_PER_SEC + now.tv_nsec / (NANO / CLOCKS_PER_SEC);
}

/* The trap would catch these too, at more cost and not on every system. */

REPLACES int nanosleep(const struct timespec *span, struct timespec *left) {
    FIND_REAL(nanosleep);
    if (!CALLER_IS_VIRTUAL()) return real(span, left);
    sleep_until(clocks_after(span));
    /* The game may be waiting for a real thread. If it only paces itself, the checker does that. */
    if (agent.options.in_window) real(&(struct timespec){0, WINDOW_SLEEP_NS}, NULL);
    return 0;
}

REPLACES int usleep(useconds_t microseconds) {
    FIND_REAL(usleep);
    if (!CALLER_IS_VIRTUAL()) return real(microseconds);
    return nanosleep(&(struct timespec){microseconds / 1000000, microseconds % 1000000 * 1000L},
                     NULL);
}
