/* The shrinker, against findings that are plain functions of the inputs. */
#include "search/route/shrink.h"
#include "support/test.h"

enum { LEFT = 1, RIGHT = 2, JUMP = 4, RUN_UP = 5, SEEDS = 50 };

static uint32_t masks[] = {0, LEFT, RIGHT, JUMP, LEFT | JUMP, RIGHT | JUMP};
static const input_set allowed = {.masks = {.items = masks, .count = COUNT_OF(masks)}};

/* Shows on a jump that begins after RUN_UP ticks of right in all. Counts its calls. */
static bool jumps_late(void *calls, inputs *trial) {
    ++*(unsigned *)calls;
    assert_true(input_set_allows(&allowed, trial));
    uint32_t tick = 0, run = 0, before = 0;
    for (input_cursor at = inputs_begin(trial); inputs_next(&at); before = at.held) {
        tick++;
        if (run >= RUN_UP && at.held & ~before & JUMP) {
            inputs_truncate(trial, tick);
            return true;
        }
        run += (at.held & RIGHT) != 0;
    }
    return false;
}

static inputs noise_that_shows_it(uint64_t seed) {
    rng random = {seed};
    inputs route = {0};
    for (int i = 0; i < 40; i++)
        inputs_add(&route, masks[rng_below(&random, COUNT_OF(masks))], 1 + rng_below(&random, 9));
    inputs_add(&route, RIGHT, RUN_UP);
    inputs_add(&route, JUMP, 1);
    return route;
}

static void only_the_presses_that_matter_are_left(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        inputs route = noise_that_shows_it(seed);
        unsigned calls = 0;
        shrink_by_edits(&route, &allowed, jumps_late, &calls, 1000);
        assert_true(jumps_late(&calls, &route));
        assert_int_equal(inputs_presses(&route), 2);
        LIST_FREE(&route);
    }
}

static void it_stops_after_its_tries_with_a_route_that_shows_the_finding(void **state) {
    (void)state;
    for (unsigned tries = 0; tries < SEEDS; tries++) {
        inputs route = noise_that_shows_it(tries);
        unsigned calls = 0;
        shrink_by_edits(&route, &allowed, jumps_late, &calls, tries);
        assert_true(calls <= tries);
        assert_true(jumps_late(&calls, &route));
        LIST_FREE(&route);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_presses_that_matter_are_left),
        cmocka_unit_test(it_stops_after_its_tries_with_a_route_that_shows_the_finding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
