/* The search within its limits of ticks and memory, and on a target that can do less. */
#include <string.h>

#include "run/budget.h"
#include "search/core/rollout.h"
#include "search/core/style_bandit.h"
#include "support/test.h"
#include "trial.h"

enum { MEGABYTE = 1 << 20, AMPLE = 1 << 30 };

static const char long_run[] = "S99.G/20#3.20#3.20#3.32#/";
static const char long_gap[] = "S14.G/6#5.5#/";
static const char hidden_key[] = "G.A3.S9.a/17#/";

static trial yard(const char *map, const char *changes) {
    return (trial){.target = GAMES_DIR "/yard.so",
                   .level = map,
                   .settings = changes,
                   .seed = 1,
                   .budget = 20000000,
                   .wait_seconds = 2};
}

/* Each of its snapshots takes 4 KB. */
static trial heavy_yard(const char *map, const char *changes, size_t memory_bytes) {
    trial wanted = yard(map, changes);
    wanted.target = GAMES_DIR "/yard_heavy.so";
    wanted.memory_bytes = memory_bytes;
    return wanted;
}

static void a_route_is_found_with_little_memory(void **state) {
    (void)state;
    trial wanted = heavy_yard(long_run, "", MEGABYTE);
    outcome tight = trial_run(&wanted), again = trial_run(&wanted);
    assert_true(tight.route_wins);
    assert_in_range(tight.peak_bytes, 1, MEGABYTE);
    assert_int_equal(again.ticks, tight.ticks);
    assert_int_equal(again.route_hash, tight.route_hash);
    wanted.memory_bytes = AMPLE;
    assert_in_range(trial_run(&wanted).peak_bytes, 2 * MEGABYTE, AMPLE);
}

/* This one takes two islands, and `peak_bytes` is that of the first. */
static void a_level_is_blocked_with_little_memory(void **state) {
    (void)state;
    trial wanted = heavy_yard("S2.#G/5#/", "JUMP_SPEED=2 ACCELERATION=2", MEGABYTE);
    outcome tight = trial_run(&wanted);
    assert_string_equal(trial_verdict_name(tight.verdict), "blocked");
    assert_in_range(tight.peak_bytes, 1, MEGABYTE);
    wanted.memory_bytes = AMPLE;
    outcome ample = trial_run(&wanted);
    assert_string_equal(trial_verdict_name(ample.verdict), "blocked");
    assert_in_range(ample.peak_bytes, tight.peak_bytes + 1, AMPLE);
}

static void memory_that_eviction_cannot_free_is_unknown(void **state) {
    (void)state;
    trial wanted = heavy_yard(long_run, "", MEGABYTE / 64);
    assert_int_equal(trial_run(&wanted).verdict, VERDICT_MEMORY);
}

/* The budgets end in calibration, finding, shortening, naming the gap, islands and replays. */
static void no_budget_is_passed(void **state) {
    (void)state;
    const trial trials[] = {yard(long_run, ""), yard(long_gap, "RUN=1.9"),
                            heavy_yard(long_run, "JUMP_SPEED=2", MEGABYTE / 4)};
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        trial wanted = trials[i];
        for (wanted.budget = 1; wanted.budget < 1000000; wanted.budget *= 3) {
            outcome seen = trial_run(&wanted);
            assert_in_range(seen.ticks, 1, wanted.budget);
            assert_true(seen.route_wins == (seen.verdict == VERDICT_FOUND));
        }
    }
}

static void search_at_high_costs(struct target *target, const search_options *options,
                                 outcome *seen) {
    game_traits *traits = (game_traits *)target_traits(target);
    traits->costs.tick = 40e3;
    search_options own = *options;
    own.stepper.budget *= budget_default(&traits->costs);
    search_result result;
    search_run(target, &own, &result);
    seen->verdict = result.verdict;
    seen->ticks = target_ticks(target);
    search_result_free(&result);
}

static uint64_t ticks_until_blocked(const trial *wanted) {
    outcome seen = trial_run(wanted);
    assert_string_equal(trial_verdict_name(seen.verdict), "blocked");
    return seen.ticks;
}

static void patience_follows_the_costs_and_the_budget(void **state) {
    (void)state;
    trial wanted = yard(long_gap, "RUN=1.5");
    assert_in_range(ticks_until_blocked(&wanted), 500000, 1000000);
    wanted.budget = 300000;
    assert_int_equal(trial_run(&wanted).verdict, VERDICT_BUDGET);

    wanted.instead = search_at_high_costs;
    wanted.budget = 1; /* times the default */
    uint64_t usual = ticks_until_blocked(&wanted);
    assert_in_range(usual, 70000, 150000);
    wanted.budget = 5;
    assert_in_range(ticks_until_blocked(&wanted), 2 * usual, 10 * usual);
}

enum { WALK_STATES = 400, WALK_LIMIT = MEGABYTE / 4 };

/* Saves a tree of random states, releases some, and counts those that come back changed. */
static void walk_and_return(struct target *target, const search_options *options, outcome *seen) {
    struct stepper stepper;
    stepper_open(&stepper, target, &options->stepper);
    store_limit(target, WALK_LIMIT);
    static checkpoint kept[WALK_STATES];
    static uint64_t identities[WALK_STATES];
    uint64_t walked = 0;
    for (uint32_t i = 0; i < 4 * WALK_STATES; i++) {
        uint32_t from = rng_below(&stepper.random, WALK_STATES), to = i % WALK_STATES;
        stepper_restore(&stepper, kept[from].state ? &kept[from] : &stepper.start);
        seen->mismatches += kept[from].state && target_identity(target) != identities[from];
        uint64_t began = target_ticks(target);
        stepper_hold(&stepper, stepper_any_input(&stepper), rng_below(&stepper.random, 8));
        walked += target_ticks(target) - began;
        stepper_release(&stepper, &kept[to]);
        kept[to] = stepper_save(&stepper);
        identities[to] = target_identity(target);
        if (store_bytes(target) > seen->peak_bytes) seen->peak_bytes = store_bytes(target);
    }
    seen->ticks = target_ticks(target) - walked;
    for (size_t i = 0; i < WALK_STATES; i++) stepper_release(&stepper, &kept[i]);
    stepper_close(&stepper);
    seen->mismatches += store_bytes(target) != target_memory(target);
}

static void an_evicted_state_comes_back_the_same(void **state) {
    (void)state;
    trial wanted = heavy_yard(long_run, "", 0);
    wanted.instead = walk_and_return;
    outcome seen = trial_run(&wanted);
    assert_int_equal(seen.mismatches, 0);
    assert_in_range(seen.peak_bytes, WALK_LIMIT / 2, WALK_LIMIT);
    assert_in_range(seen.ticks, WALK_STATES, UINT64_MAX); /* those of replays */
}

static void make_slow(struct target *target) {
    ((game_traits *)target_traits(target))->costs =
        (target_costs){.start = 500e6, .tick = 400e3, .save = 1.2e6, .restore = 0.8e6};
}

/* Saves lazily on every tick of a walk that sometimes goes back behind the store's back. */
static void walk_lazily(struct target *target, const search_options *options, outcome *seen) {
    make_slow(target);
    struct stepper stepper;
    stepper_open(&stepper, target, &options->stepper);
    static stored_state *kept[WALK_STATES];
    static uint64_t identities[WALK_STATES];
    for (uint32_t i = 0; i < WALK_STATES; i++) {
        if (i % 50 == 0) target_reset(target);
        target_step(target, stepper_any_input(&stepper));
        if (i % 50 == 0)
            for (int tick = 0; tick < 45; tick++) target_step(target, stepper_any_input(&stepper));
        kept[i] = store_save_lazily(target);
        identities[i] = target_identity(target);
        seen->peak_bytes += kept[i]->snapshot != NULL;
    }
    for (size_t i = 0; i < WALK_STATES; i++) {
        store_restore(target, kept[i], UINT64_MAX);
        seen->mismatches += target_identity(target) != identities[i];
        store_release(target, kept[i]);
    }
    stepper_close(&stepper);
}

static void slow_saves_are_few_and_come_back_the_same(void **state) {
    (void)state;
    trial wanted = yard(long_run, "");
    wanted.instead = walk_lazily;
    outcome seen = trial_run(&wanted);
    assert_int_equal(seen.mismatches, 0);
    assert_in_range(seen.peak_bytes, 1, WALK_STATES / 8); /* here, a count of snapshots */
}

/* A save costs three ticks here, and the state is two ticks from a snapshot. */
static void restore_again_and_again(struct target *target, const search_options *options,
                                    outcome *seen) {
    make_slow(target);
    stored_state *start = store_save(target);
    for (int tick = 0; tick < 2; tick++) target_step(target, options->stepper.masks[1]);
    stored_state *lazy = store_save_lazily(target);
    uint64_t identity = target_identity(target), before = target_ticks(target);
    for (int i = 0; i < 10; i++) {
        store_restore(target, lazy, UINT64_MAX);
        seen->mismatches += target_identity(target) != identity;
    }
    seen->peak_bytes = target_ticks(target) - before;
    store_release(target, lazy);
    store_release(target, start);
}

static void a_lazy_state_is_saved_once_its_replays_have_cost_two_saves(void **state) {
    (void)state;
    trial wanted = yard(long_run, "");
    wanted.instead = restore_again_and_again;
    outcome seen = trial_run(&wanted);
    assert_int_equal(seen.mismatches, 0);
    assert_int_equal(seen.peak_bytes, 6); /* here, the ticks replayed */
}

typedef struct first_win {
    struct target *target;
    uint64_t ticks;
} first_win;

static bool note_first_win(void *context, const fh_view *view) {
    first_win *win = context;
    if (view->status == FH_WON && !win->ticks) win->ticks = target_ticks(win->target);
    return view->status == FH_WON;
}

static void search_slowly(struct target *target, const search_options *options, outcome *seen) {
    make_slow(target);
    first_win win = {target, 0};
    search_options watched = *options;
    watched.stepper.goal = (goal_predicate){note_first_win, &win};
    search_result result;
    search_run(target, &watched, &result);
    seen->ticks = target_ticks(target) - win.ticks;
    seen->mismatches = seen->ticks > win.ticks / 2;
    seen->route_wins = target_play(target, &result.route)->status == FH_WON;
    search_result_free(&result);
}

static void slow_shortening_takes_half_of_finding(void **state) {
    (void)state;
    trial wanted = yard(long_gap, "");
    wanted.instead = search_slowly;
    uint64_t shortening = 0;
    for (wanted.seed = 1; wanted.seed <= 6; wanted.seed++) {
        outcome seen = trial_run(&wanted);
        assert_true(seen.route_wins);
        assert_int_equal(seen.mismatches, 0);
        shortening += seen.ticks;
    }
    assert_true(shortening > 0);
}

/* Rewards the first button, and then counts the draws in a thousand that leave it alone. */
static void learn_a_button(struct target *target, const search_options *options, outcome *seen) {
    struct stepper stepper;
    stepper_open(&stepper, target, &options->stepper);
    style_bandit bandit = {0};
    for (int round = 0; round < 2000; round++) {
        uint64_t style = style_bandit_draw(&bandit, &stepper);
        bool held = style_next(&stepper, style).held & 1;
        style_bandit_learn(&bandit, &stepper, style, held ? 10 : 0, 20);
        seen->mismatches += round >= 1000 && !held;
    }
    stepper_close(&stepper);
}

static void a_button_that_pays_is_held_more(void **state) {
    (void)state;
    trial wanted = yard(long_run, "");
    wanted.instead = learn_a_button;
    assert_in_range(trial_run(&wanted).mismatches, 1, 300); /* by chance it would be over 600 */
}

/* Counts the lines that admit to it, on a target that claims to have no words. */
static void search_without_words(struct target *target, const search_options *options,
                                 outcome *seen) {
    game_traits *traits = (game_traits *)target_traits(target);
    traits->has_words = traits->in_worker = false;
    search_result result;
    search_run(target, options, &result);
    seen->verdict = result.verdict;
    seen->mismatches = 1;
    for (size_t i = 0; i < result.approximated.count; i++)
        seen->mismatches -= strstr(result.approximated.items[i], "cannot be watched") != NULL;
    search_result_free(&result);
}

static void without_words_the_result_says_what_was_missed(void **state) {
    (void)state;
    trial wanted = yard(hidden_key, "");
    wanted.instead = search_without_words;
    assert_int_equal(trial_run(&wanted).verdict, VERDICT_FOUND);
    wanted.level = "S2.#G/5#/";
    wanted.settings = "JUMP_SPEED=2";
    outcome twin = trial_run(&wanted);
    assert_int_equal(twin.verdict, VERDICT_STALLED);
    assert_int_equal(twin.mismatches, 0);
}

int main(int argc, char **argv) {
    if (argc > 1) cmocka_set_test_filter(argv[1]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_evicted_state_comes_back_the_same),
        cmocka_unit_test(a_route_is_found_with_little_memory),
        cmocka_unit_test(a_level_is_blocked_with_little_memory),
        cmocka_unit_test(memory_that_eviction_cannot_free_is_unknown),
        cmocka_unit_test(slow_saves_are_few_and_come_back_the_same),
        cmocka_unit_test(a_lazy_state_is_saved_once_its_replays_have_cost_two_saves),
        cmocka_unit_test(slow_shortening_takes_half_of_finding),
        cmocka_unit_test(a_button_that_pays_is_held_more),
        cmocka_unit_test(no_budget_is_passed),
        cmocka_unit_test(patience_follows_the_costs_and_the_budget),
        cmocka_unit_test(without_words_the_result_says_what_was_missed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
