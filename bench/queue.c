/* Queue depths and overflow policies on troubled displays. docs/performance.md defines the
 * measures. */
#include <stdio.h>

#include <foothold/loop.h>

#include "base/random.h"
#include "bench.h"

enum { RUN_SECONDS = 3600, MOST_EVENTS = 16 };

typedef struct display {
    const char *name;
    double hz;
    double pause; /* seconds added to about one frame a second */
} display;

static const display displays[] = {{"30 Hz", 30, 0},
                                   {"60 Hz, 12 ms pauses", 60, 0.012},
                                   {"60 Hz, 50 ms pauses", 60, 0.05},
                                   {"60 Hz, 250 ms stalls", 60, 0.25}};

/* Presses one button for 60 ms, about twice a second. */
typedef struct player {
    fh_event next;
    size_t presses, seen;
    double now, last_press;
} player;

static int note_press(void *game, fh_tick *tick) {
    player *self = game;
    self->seen += tick->pressed != 0;
    return 0;
}

static size_t gather_events(player *self, rng *random, fh_event *events) {
    size_t count = 0;
    for (; count < MOST_EVENTS && self->next.time <= self->now;
         self->next.down = !self->next.down) {
        events[count++] = self->next;
        self->presses += self->next.down;
        if (self->next.down) self->last_press = self->next.time;
        self->next.time += self->next.down ? 0.06 : 0.3 + 0.3 * rng_unit(random);
    }
    return count;
}

/* A press is late in each frame that has not acted on it although it is over 50 ms old. */
static void print_cell(fh_loop_options options, display screen) {
    fh_loop loop;
    fh_loop_init(&loop, &options);
    rng random = {1};
    player self = {.next = {.time = 1, .down = true}};
    uint64_t waiting = 0;
    for (double wall = 0; wall < RUN_SECONDS;) {
        wall += 1 / screen.hz + (rng_one_in(&random, 60) ? screen.pause : 0);
        self.now = wall + 0.0005 * rng_normal(&random);
        fh_event events[MOST_EVENTS];
        size_t count = gather_events(&self, &random, events);
        fh_loop_frame(&loop, &(fh_frame){self.now, events, count}, note_press, &self);
        waiting += self.seen < self.presses && self.last_press < self.now - 0.05;
    }
    fh_metrics totals = fh_loop_metrics(&loop);
    printf(" %13.2f %6.1f",
           100.0 * (double)totals.dropped_ticks / (double)(totals.ticks + totals.dropped_ticks),
           100.0 * (double)waiting / (double)self.presses);
}

bool bench_queue(struct error *error) {
    (void)error;
    printf("%-17s", "the queue");
    for (size_t i = 0; i < COUNT_OF(displays); i++) printf(" %20s", displays[i].name);
    printf("\n%-17s", "depth, dropping");
    for (size_t i = 0; i < COUNT_OF(displays); i++) printf(" %13s %6s", "lost %", "late %");
    for (uint32_t depth = 1; depth <= 16; depth *= 2) {
        for (fh_overflow policy = FH_DROP_OLDEST; policy <= FH_DROP_NEWEST; policy++) {
            printf("\n%2u, %-13s", depth, policy == FH_DROP_OLDEST ? "oldest" : "newest");
            for (size_t i = 0; i < COUNT_OF(displays); i++)
                print_cell((fh_loop_options){.depth = depth, .overflow = policy}, displays[i]);
        }
    }
    putchar('\n');
    return true;
}
