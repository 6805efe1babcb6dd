/* The routes that `reach` keeps: short, with no needless press, and repaired after a small change.
 */
#include <math.h>

#include "gap/play.h"

enum { RIGHT = 2 };

static const char *const seeds[] = {"1", "2", "3", "4", "5", "6"};

static size_t presses_in(const tick_list *held) {
    size_t presses = 0;
    for (size_t i = 0; i < held->count; i++)
        presses += (size_t)__builtin_popcount(held->items[i] & ~(i ? held->items[i - 1] : 0));
    return presses;
}

static void assert_each_press_is_needed(const replay *route, const tick_list *held) {
    for (size_t first = 0; first < held->count; first++) {
        uint32_t pressed = held->items[first] & ~(first ? held->items[first - 1] : 0);
        for (; pressed; pressed &= pressed - 1) {
            uint32_t button = pressed & -pressed;
            tick_list without = ticks_of(route);
            for (size_t i = first; i < held->count && held->items[i] & button; i++)
                without.items[i] &= ~button;
            if (play(route, &without).status == FH_WON)
                fail_msg("%s, seed %d: the press at tick %zu is needless", route->level,
                         (int)route->seed, first);
            LIST_FREE(&without);
        }
    }
}

static void a_flat_run_is_one_press(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(seeds); i++) {
        replay route = save_route("flat", seeds[i]);
        tick_list held = ticks_of(&route);
        assert_int_equal(held.count, (560 - 36) / 4 + 1);
        for (size_t tick = 0; tick < held.count; tick++) assert_int_equal(held.items[tick], RIGHT);
        LIST_FREE(&held);
        replay_free(&route);
    }
}

static void a_route_has_a_point_on_each_ledge_that_it_hops_over(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(seeds); i++) {
        replay route = save_route("shelves", seeds[i]);
        bool on_middle_shelf = false;
        for (size_t j = 0; j < route.steps.count; j++) {
            const replay_step *step = &route.steps.items[j];
            on_middle_shelf |= step->x > 130 && step->x < 300 && fabs(step->y + 144) < 24;
        }
        assert_true(on_middle_shelf);
        replay_free(&route);
    }
}

static void routes_are_near_the_best_and_need_every_press(void **state) {
    (void)state;
    /* No route beats running the distance at full speed, or the first opening of the gate. */
    const struct {
        const char *name;
        size_t distance;
    } levels[] = {{"hops", 1224},
                  {"shelves", 624},
                  {"rooms", 1424},
                  {"door", 204 + 828},
                  {"gate", 170 * 4 + 260}};
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        for (size_t j = 0; j < COUNT_OF(seeds); j++) {
            replay route = save_route(levels[i].name, seeds[j]);
            tick_list held = ticks_of(&route);
            assert_int_equal(play(&route, &held).status, FH_WON);
            size_t least = levels[i].distance / 4;
            if (held.count > least + least / 8 || presses_in(&held) > 5)
                fail_msg("%s, seed %s: %zu ticks and %zu presses", levels[i].name, seeds[j],
                         held.count, presses_in(&held));
            assert_each_press_is_needed(&route, &held);
            LIST_FREE(&held);
            replay_free(&route);
        }
    }
}

/* Each jump is as early as it can be, so that any change for the worse breaks the route. */
static const char tight_route[] = "foothold replay 1\ngame yard\nlevel hops\nseed 1\ninputs\n"
                                  "39 right @ 176 -24\n1 right jump @ 180 -36\n"
                                  "122 right @ 668 -24\n1 right jump @ 672 -36\n"
                                  "77 right @ 980 -24\n1 right jump @ 984 -36\n"
                                  "66 right @ 1248 -24\nend won 307\n";

static const char *origin_after(const char *change) {
    scratch_write("routes/hops.replay", tight_route);
    const cli_run *run = check_level(TEST_GAME("yard"), "hops", WORDS("--save", "--set", change));
    return json_text(assert_result(run, "reach", "hops", "pass", "finished"), "route");
}

static void a_small_change_is_repaired_in_place(void **state) {
    (void)state;
    assert_string_equal(origin_after("WIDEN=0"), "saved");
    const char *const changes[] = {"WIDEN=12", "WIDEN=24", "JUMP=11"};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        replay old = read_replay(scratch_write("old.replay", tight_route));
        assert_string_equal(origin_after(changes[i]), "repaired");
        replay repaired = read_replay(scratch_path("routes/hops.replay"));
        tick_list before = ticks_of(&old), after = ticks_of(&repaired);
        size_t changed = 0;
        for (size_t tick = 0; tick < before.count && tick < after.count; tick++)
            changed += before.items[tick] != after.items[tick];
        if (changed > before.count / 10 || after.count > before.count + 10 ||
            presses_in(&after) > presses_in(&before))
            fail_msg("%s:\n%s", changes[i], scratch_read(scratch_path("routes/hops.replay")));
        assert_each_press_is_needed(&repaired, &after);
        LIST_FREE(&before);
        LIST_FREE(&after);
        replay_free(&old);
        replay_free(&repaired);
    }
}

static void after_a_large_change_the_level_is_still_won(void **state) {
    (void)state;
    assert_string_not_equal(origin_after("MOVE=7"), "saved");
    assert_string_not_equal(origin_after("MOVE=-4"), "saved");
}

/* Repair, the search, shortening and naming the gap all come out of the one budget. */
static void only_the_confirming_replay_goes_beyond_the_budget(void **state) {
    (void)state;
    const char *const changes[] = {"WIDEN=24", "MOVE=7", "JUMP=2"};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        for (unsigned budget = 400; budget < 100000; budget *= 3) {
            scratch_write("routes/hops.replay", tight_route);
            const char *typed = scratch_keep(string_format("%u", budget));
            const cli_run *run = check_level(TEST_GAME("yard"), "hops",
                                             WORDS("--set", changes[i], "--budget", typed));
            json_t *result = json_array_get(json_object_get(run->json, "results"), 0);
            double confirming = 0;
            if (strcmp(json_text(result, "outcome"), "pass") == 0) {
                confirming = json_number(result, "route_ticks");
            } else {
                replay attempt = read_replay(cli_file(run, json_text(result, "replay")));
                confirming = (double)replay_ticks(&attempt);
                replay_free(&attempt);
            }
            if (json_number(result, "ticks") > budget + confirming)
                fail_msg("%s spent %.0f ticks", run->command, json_number(result, "ticks"));
        }
    }
}

static const char idle_route[] = "foothold replay 1\ngame yard\nlevel flat\nseed 1\ninputs\n"
                                 "50 -\n10 right jump\n122 right\nend won 182\n";

static size_t saved_ticks(const char *path) {
    replay route = read_replay(scratch_path(path));
    tick_list held = ticks_of(&route);
    assert_int_equal(play(&route, &held).status, FH_WON);
    size_t ticks = held.count;
    LIST_FREE(&held);
    replay_free(&route);
    return ticks;
}

static const char *origin_with(const char *const *flags) {
    const cli_run *run = check_level(TEST_GAME("yard"), "flat", flags);
    return json_text(assert_result(run, "reach", "flat", "pass", "finished"), "route");
}

static void a_saved_route_is_shortened_on_request(void **state) {
    (void)state;
    scratch_write("routes/flat.replay", idle_route);
    assert_string_equal(origin_with(WORDS("--save")), "saved");
    assert_string_equal(origin_with(WORDS("--save", "--shorten", "1")), "saved");
    assert_string_equal(origin_with(WORDS("--shorten", "50000")), "shortened");
    assert_int_equal(saved_ticks("routes/flat.replay"), 182);
    assert_string_equal(origin_with(WORDS("--save", "--shorten", "50000")), "shortened");
    assert_int_equal(saved_ticks("routes/flat.replay"), (560 - 36) / 4 + 1);
    assert_string_equal(origin_with(WORDS("--shorten", "50000")), "saved");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flat_run_is_one_press),
        cmocka_unit_test(a_route_has_a_point_on_each_ledge_that_it_hops_over),
        cmocka_unit_test(routes_are_near_the_best_and_need_every_press),
        cmocka_unit_test(a_small_change_is_repaired_in_place),
        cmocka_unit_test(after_a_large_change_the_level_is_still_won),
        cmocka_unit_test(only_the_confirming_replay_goes_beyond_the_budget),
        cmocka_unit_test(a_saved_route_is_shortened_on_request),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
