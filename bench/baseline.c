/* A first route, beside a plain Go-Explore over the same target (Ecoffet et al., "First return,
 * then explore", 2021). That has our cells, for nothing, and keeps the fastest state in each. It
 * picks one with weight 1 / sqrt(rollouts that saw it + 1), and plays 100 random steps that mostly
 * repeat. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "bench.h"
#include "search/core/state_key.h"

enum {
    SEEDS = 5,
    MOST_TICKS = 1000000, /* a search that has not won by then counts as if it had */
    MOST_RATIO = 10,      /* and so does the baseline, at this many times our ticks */
    ROLLOUT_TICKS = 100,
    CHANGE_ONE_IN = 20
};

/* Those of the tests' engine. */
static const target_costs engine = {
    .start = 500e6, .tick = 400e3, .save = 1.2e6, .restore = 0.8e6, .draw = 5e6};

typedef struct effort {
    double ticks, saves, restores;
    bool won;
} effort;

static effort spent;        /* by this worker */
static uint64_t most_ticks; /* for the next one */

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
snapshot *__real_target_save(struct target *target), *__wrap_target_save(struct target *target);
void __real_target_restore(struct target *target, const snapshot *saved);
void __wrap_target_restore(struct target *target, const snapshot *saved);

snapshot *__wrap_target_save(struct target *target) {
    spent.saves += !spent.won;
    return __real_target_save(target);
}

void __wrap_target_restore(struct target *target, const snapshot *saved) {
    spent.restores += !spent.won;
    __real_target_restore(target, saved);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static bool has_won(void *target, const fh_view *view) {
    if (!spent.won) spent.ticks = (double)target_ticks(target);
    spent.won |= view->status == FH_WON;
    return view->status == FH_WON;
}

static void search_our_way(struct target *target, const void *context) {
    search_options options = *(const search_options *)context;
    options.stepper.goal = (goal_predicate){has_won, target};
    options.stepper.budget = MOST_TICKS;
    search_result searched;
    search_run(target, &options, &searched);
    if (!spent.won) spent.ticks = MOST_TICKS;
    measure_reply(&spent, sizeof spent);
    search_result_free(&searched);
}

static void search_as_on_an_engine(struct target *target, const void *context) {
    ((game_traits *)target_traits(target))->costs = engine;
    search_our_way(target, context);
}

typedef struct plain_cell {
    checkpoint at;
    uint32_t seen, last_rollout;
} plain_cell;

static void search_plainly(struct target *target, const void *context) {
    static struct stepper stepper; /* these end with the worker */
    static LIST(plain_cell) cells;
    static table numbers;
    stepper_open(&stepper, target, &((const search_options *)context)->stepper);
    stepper_calibrate(&stepper);
    stepper_extend(&stepper, most_ticks);
    uint64_t began = target_ticks(target);
    spent = (effort){0};
    for (uint32_t rollout = 1; !stepper.halt; rollout++) {
        double total = 0;
        for (size_t i = 0; i < cells.count; i++) total += 1 / sqrt(cells.items[i].seen + 1);
        double left = total * rng_unit(&stepper.random);
        for (size_t i = 0; i < cells.count; i++) {
            left -= 1 / sqrt(cells.items[i].seen + 1);
            if (left > 0 && i + 1 < cells.count) continue;
            stepper_restore(&stepper, &cells.items[i].at);
            break;
        }
        uint32_t held = stepper_any_input(&stepper);
        for (int tick = 0; tick <= ROLLOUT_TICKS; tick++) {
            if (rng_one_in(&stepper.random, CHANGE_ONE_IN)) held = stepper_any_input(&stepper);
            if (tick && !stepper_step(&stepper, held)) break;
            bool added;
            uint32_t *number =
                table_put(&numbers, state_key(&stepper, &stepper.now, SITE_RESOLUTION), &added);
            if (added) {
                *number = (uint32_t)cells.count;
                LIST_PUSH(&cells, (plain_cell){0});
            }
            plain_cell *in = &cells.items[*number];
            in->seen += in->last_rollout != rollout;
            in->last_rollout = rollout;
            if (!added && target_depth(target) >= checkpoint_depth(&in->at)) continue;
            stepper_release(&stepper, &in->at);
            in->at = stepper_save(&stepper);
        }
    }
    spent.ticks = (double)(target_ticks(target) - began);
    spent.won = stepper.halt == HALT_FOUND;
    measure_reply(&spent, sizeof spent);
}

static double engine_seconds(effort used) {
    return 1e-9 *
           (used.ticks * engine.tick + used.saves * engine.save + used.restores * engine.restore);
}

/* Sums of logarithms, for geometric means. */
typedef struct tally {
    double ticks, seconds;
    unsigned stopped;
} tally;

static void tally_add(tally *sum, effort here, effort on_engine) {
    sum->ticks += log(fmax(here.ticks, 1));
    sum->seconds += log(fmax(engine_seconds(on_engine), 1e-9));
    sum->stopped += !here.won;
}

static void tally_print(const char *label, tally sum, double runs) {
    printf("  %-18s %9s ticks %9.2f s on an engine, %u stopped\n", label,
           number_brief((uint64_t)exp(sum.ticks / runs)).digits, exp(sum.seconds / runs),
           sum.stopped);
}

static bool compare(const struct session *session, const char *level, tally *ours, tally *plain,
                    struct error *error) {
    effort here, there, theirs;
    if (!measure_in_worker(session, level, search_our_way, &here, sizeof here, error) ||
        !measure_in_worker(session, level, search_as_on_an_engine, &there, sizeof there, error))
        return false;
    most_ticks = (uint64_t)fmin(MOST_RATIO * here.ticks, MOST_TICKS);
    if (!measure_in_worker(session, level, search_plainly, &theirs, sizeof theirs, error))
        return false;
    tally_add(ours, here, there);
    tally_add(plain, theirs, theirs);
    return true;
}

bool bench_baseline(const struct session *session, struct error *error) {
    static double ticks_saved, seconds_saved, games; /* logarithms, over the games so far */
    tally ours = {0}, plain = {0};
    double runs = 0;
    struct session seeded = *session;
    for (int seed = 0; seed < SEEDS; seed++, seeded.project.seed++) {
        for (size_t i = 0; i < session->levels.count; i++) {
            /* Random play crashes some real games. */
            if (compare(&seeded, session->levels.items[i].name, &ours, &plain, error)) {
                runs++;
            } else {
                printf("left out: %.*s\n", (int)strcspn(error->message, "\n"), error->message);
            }
        }
    }
    if (runs == 0) return false;
    printf("%s: a first route, as the geometric mean of %zu levels on %d seeds\n",
           session->game.name, session->levels.count, SEEDS);
    tally_print("the search", ours, runs);
    tally_print("plain Go-Explore", plain, runs);
    double ticks = (ours.ticks - plain.ticks) / runs, cost = (ours.seconds - plain.seconds) / runs;
    ticks_saved += ticks, seconds_saved += cost, games++;
    printf("  ours takes %.2f of its ticks and %.2f of its time; over the games so far, %.2f and "
           "%.2f\n",
           exp(ticks), exp(cost), exp(ticks_saved / games), exp(seconds_saved / games));
    return true;
}
