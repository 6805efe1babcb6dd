/* Virtual time. It moves on by one tick's length with each tick, and sleeping takes none. */
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "agent/inner.h"

enum { NANO = 1000 * 1000 * 1000, PATIENT_READS = 1000 };

/* Seconds at the level's start. The date follows the seed, for games that seed from it. */
static const int64_t first_date = 1700000000, first_uptime = 1000;

static int64_t elapsed(void) {
    int64_t by_ticks = (int64_t)(*agent.options.ticks * (double)NANO / agent.tick_hz + 0.5);
    const virtual_state *saved = agent.saved;
    return saved->has_frames || saved->busy_until > by_ticks ? saved->busy_until : by_ticks;
}

static void pass(int64_t nanoseconds) {
    agent.saved->busy_until = elapsed() + nanoseconds;
}

void agent_set_frame_time(double now) {
    virtual_state *saved = agent.saved;
    if (!agent.automatic) return;
    if (!saved->has_frames) saved->first_frame = now - (double)elapsed() / NANO;
    saved->has_frames = true;
    double since = now - saved->first_frame;
    if (since > -1e9 && since < 1e9) saved->busy_until = (int64_t)(since * NANO + 0.5);
}

/* A game that spins until the clock moves would never return, so time gives way to it. */
static void notice_spinning(void) {
    if (++agent_clock_reads > PATIENT_READS) pass(NANO / 10000);
}

static struct timespec read_clock(clockid_t which) {
    agent.clock_was_read = true;
    notice_spinning();
    int64_t seconds = first_uptime;
    if (which == CLOCK_REALTIME || which == CLOCK_REALTIME_COARSE || which == CLOCK_TAI)
        seconds = first_date + (int64_t)(agent.options.seed % 100000000);
    if (which == CLOCK_PROCESS_CPUTIME_ID || which == CLOCK_THREAD_CPUTIME_ID) seconds = 10;
    int64_t now = seconds * NANO + elapsed();
    return (struct timespec){now / NANO, now % NANO};
}

REPLACES int clock_gettime(clockid_t which, struct timespec *out) {
    FIND_REAL(clock_gettime);
    if (!agent_is_virtual()) return real(which, out);
    *out = read_clock(which);
    return 0;
}

REPLACES int gettimeofday(struct timeval *restrict out, void *restrict zone) {
    FIND_REAL(gettimeofday);
    if (!agent_is_virtual()) return real(out, zone);
    struct timespec now = read_clock(CLOCK_REALTIME);
    *out = (struct timeval){now.tv_sec, now.tv_nsec / 1000};
    return 0;
}

REPLACES int timespec_get(struct timespec *out, int base) {
    FIND_REAL(timespec_get);
    if (!agent_is_virtual() || base != TIME_UTC) return real(out, base);
    *out = read_clock(CLOCK_REALTIME);
    return base;
}

REPLACES time_t time(time_t *out) {
    FIND_REAL(time);
    if (!agent_is_virtual()) return real(out);
    time_t now = read_clock(CLOCK_REALTIME).tv_sec;
    if (out) *out = now;
    return now;
}

REPLACES clock_t clock(void) {
    FIND_REAL(clock);
    if (!agent_is_virtual()) return real();
    struct timespec now = read_clock(CLOCK_PROCESS_CPUTIME_ID);
    return now.tv_sec * CLOCKS_PER_SEC + now.tv_nsec / (NANO / CLOCKS_PER_SEC);
}

static int64_t nanoseconds_in(const struct timespec *span) {
    return (int64_t)span->tv_sec * NANO + span->tv_nsec;
}

REPLACES int nanosleep(const struct timespec *span, struct timespec *left) {
    FIND_REAL(nanosleep);
    if (!agent_is_virtual()) return real(span, left);
    pass(nanoseconds_in(span));
    return 0;
}

REPLACES int clock_nanosleep(clockid_t which, int flags, const struct timespec *span,
                             struct timespec *left) {
    FIND_REAL(clock_nanosleep);
    if (!agent_is_virtual()) return real(which, flags, span, left);
    struct timespec from = flags & TIMER_ABSTIME ? read_clock(which) : (struct timespec){0};
    if (nanoseconds_in(span) > nanoseconds_in(&from))
        pass(nanoseconds_in(span) - nanoseconds_in(&from));
    return 0;
}

REPLACES int usleep(useconds_t microseconds) {
    FIND_REAL(usleep);
    if (!agent_is_virtual()) return real(microseconds);
    pass((int64_t)microseconds * 1000);
    return 0;
}

REPLACES unsigned sleep(unsigned seconds) {
    FIND_REAL(sleep);
    if (!agent_is_virtual()) return real(seconds);
    pass((int64_t)seconds * NANO);
    return 0;
}
