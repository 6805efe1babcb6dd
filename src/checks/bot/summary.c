#include "checks/bot/summary.h"

#include <math.h>

#include "base/statistics.h"

typedef LIST(const bot_run *) run_refs;

/* From 1 for the same place down to 0, or negative for another obstacle. */
static double nearness(const run_list *all, const bot_run *a, const bot_run *b) {
    if (a->end != b->end || a->obstacle.room != b->obstacle.room) return -1;
    double across = (a->obstacle.x - b->obstacle.x) / all->unit_x;
    double up = (a->obstacle.y - b->obstacle.y) / all->unit_y;
    return 1 - sqrt(across * across + up * up) / obstacle_radius;
}

/* Removes the densest group from `lost`. */
static ending take_ending(const run_list *all, run_refs *lost) {
    ending found = {.typical = lost->items[0]};
    double most = 0;
    for (size_t i = 0; i < lost->count; i += 1 + lost->count / MOST_CENTRES_TRIED) {
        double density = 0;
        for (size_t j = 0; j < lost->count; j++)
            density += fmax(0, nearness(all, lost->items[i], lost->items[j]));
        if (density > most) most = density, found.typical = lost->items[i];
    }
    size_t kept = 0;
    for (size_t i = 0; i < lost->count; i++)
        if (lost->items[i] != found.typical && nearness(all, found.typical, lost->items[i]) < 0)
            lost->items[kept++] = lost->items[i];
    found.count = lost->count - kept;
    lost->count = kept;
    return found;
}

static int by_count(const void *a, const void *b) {
    const ending *one = a, *other = b;
    if (one->count != other->count) return one->count > other->count ? -1 : 1;
    return (one->typical > other->typical) - (one->typical < other->typical);
}

summary summary_make(const run_list *all) {
    summary sum = {.runs = all->runs.count};
    run_refs lost = {0};
    LIST(double) times = {0};
    for (size_t i = 0; i < all->runs.count; i++) {
        const bot_run *run = &all->runs.items[i];
        if (run->end != FH_WON) {
            LIST_PUSH(&lost, run);
        } else {
            if (!sum.wins++) sum.first_win = run;
            LIST_PUSH(&times, (double)inputs_ticks(&run->played));
        }
    }
    sum.median_ticks = doubles_median(times.items, times.count);

    const double z = 1.959964;
    double n = (double)sum.runs, wins = (double)sum.wins;
    double spread = sum.runs ? z * sqrt(wins * (n - wins) / n + z * z / 4) : 0;
    sum.low = sum.wins ? (wins + z * z / 2 - spread) / (n + z * z) : 0;
    sum.high = sum.wins < sum.runs ? (wins + z * z / 2 + spread) / (n + z * z) : 1;

    while (lost.count) LIST_PUSH(&sum.endings, take_ending(all, &lost));
    if (sum.endings.count) qsort(sum.endings.items, sum.endings.count, sizeof(ending), by_count);
    LIST_FREE(&times);
    LIST_FREE(&lost);
    return sum;
}
