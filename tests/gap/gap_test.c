/* What a failed `reach` says, on levels where the right answer is known. */
#include "gap/play.h"

enum {
    STEP = 4,
    WIDTH = 16,
    RISE = 12 * 13 / 2,
    AIR_TICKS = 24 /* of a jump, until level again */
};

static const cli_run *last_run;

static const json_t *failure_in(const char *module, const char *level, const char *const *more) {
    last_run = check_level(module, level, more);
    return assert_result(last_run, "reach", level, "fail", NULL);
}

#define FAILURE(level, ...) failure_in(TEST_GAME("yard"), level, WORDS("--seed", __VA_ARGS__))
#define FRESH(level, ...) FAILURE(level, "1", "--fresh", __VA_ARGS__)

static const json_t *gap_of(const json_t *result) {
    const json_t *found = json_object_get(result, "gap");
    assert_non_null(found);
    return found;
}

static void assert_gap(const json_t *result, const char *edge, const char *direction, double x,
                       double y) {
    const json_t *at = json_object_get(result, "at");
    if (strcmp(json_text(gap_of(result), "edge"), edge) != 0 ||
        strcmp(json_text(gap_of(result), "direction"), direction) != 0 ||
        fabs(json_number(at, "x") - x) > STEP || json_number(at, "y") != y)
        fail_msg("wanted %s to the %s at (%g, %g) from %s:\n%s", edge, direction, x, y,
                 last_run->command, last_run->out);
}

static outing play_attempt(const json_t *result) {
    replay attempt = read_replay(cli_file(last_run, json_text(result, "replay")));
    tick_list held = ticks_of(&attempt);
    outing seen = play(&attempt, &held);
    LIST_FREE(&held);
    replay_free(&attempt);
    return seen;
}

static void keep_route(const char *level, const char *seed) {
    replay saved = save_route(level, seed);
    replay_free(&saved);
}

static void each_kind_of_edge_is_named_whatever_the_game_reports(void **state) {
    (void)state;
    skip_when_brief();
    const char *const variants[] = {"HINT=1", "HINT=0", "GROUNDED=0"};
    for (size_t i = 0; i < COUNT_OF(variants); i++) {
        assert_gap(FRESH("pit", "--set", variants[i]), "drop", "right", 300, 0);
        assert_gap(FRESH("wall", "--set", variants[i]), "wall", "right", 300, 0);
        assert_gap(FRESH("spikes", "--set", variants[i]), "hazard", "right", 300, 0);
        assert_gap(FRESH("leftward", "--set", variants[i]), "drop", "left", 400, 0);
    }
}

static void a_goal_overhead_names_the_ledge_below_it(void **state) {
    (void)state;
    skip_when_brief();
    const char *const modules[] = {TEST_GAME("yard"), TEST_GAME("yard_up")};
    for (size_t up = 0; up < 2; up++) {
        const json_t *result = failure_in(modules[up], "above", WORDS("--fresh"));
        assert_string_equal(json_text(gap_of(result), "edge"), "none");
        assert_near(json_number(json_object_get(result, "at"), "x"), 208, WIDTH);
        assert_near(json_number(json_object_get(result, "at"), "y"), up ? 60 : -60, 0);
        assert_near(json_number(gap_of(result), "rise"), RISE, 0);
        assert_contains(last_run->out, "160 px higher");
        assert_near(play_attempt(result).peak, 60 + RISE, 1);
    }
}

static void the_rise_matches_the_closed_form(void **state) {
    (void)state;
    const json_t *result = FRESH("ceiling", "--set", "JUMP=12");
    assert_gap(result, "drop", "right", 300, 0);
    assert_contains(json_text(result, "message"), "rises 30 px; elsewhere it rises 78");
    result = FRESH("pit", "--set", "JUMP=9");
    assert_near(json_number(gap_of(result), "rise"), 45, 0);
    assert_null(json_object_get(gap_of(result), "rise_elsewhere"));
}

static void the_best_attempt_is_the_longest_jump_from_the_edge(void **state) {
    (void)state;
    skip_when_brief();
    const char *const seeds[] = {"1", "2", "3"};
    for (size_t i = 0; i < COUNT_OF(seeds); i++) {
        const json_t *result = FAILURE("pit", seeds[i]);
        double past = json_number(gap_of(result), "attempt_past");
        assert_near(past, WIDTH + STEP * AIR_TICKS, STEP);
        outing seen = play_attempt(result);
        assert_int_equal(seen.status, FH_DEAD);
        assert_true(seen.right >= 300 + past - STEP);
        assert_near(seen.peak, RISE, 0);

        seen = play_attempt(FAILURE("leftward", seeds[i]));
        assert_true(seen.left <= 400 - STEP * AIR_TICKS);
        seen = play_attempt(FAILURE("wall", seeds[i]));
        assert_near(seen.right, 300, 0);
        assert_near(seen.peak, RISE, 3);
    }
}

static void the_goal_outweighs_a_far_dead_end(void **state) {
    (void)state;
    assert_gap(FRESH("corridor", "--set", "HINT=1"), "drop", "right", 800, 0);
    assert_gap(FRESH("corridor", "--set", "HINT=0"), "wall", "left", 0, 0);
    assert_contains(last_run->out, "view.goal would say");
}

/* Routes differ from seed to seed, and so do the points that they record. */
static void the_saved_route_outweighs_the_goal(void **state) {
    (void)state;
    skip_when_brief();
    const char *const seeds[] = {"1", "3"};
    for (size_t i = 0; i < COUNT_OF(seeds); i++) {
        keep_route("shelves", seeds[i]);
        const json_t *result = FAILURE("shelves", seeds[i], "--set", "WIDEN=150");
        assert_gap(result, "drop", "right", 300, -120);
        assert_string_equal(json_text(gap_of(result), "guide"), "route");
        assert_true(play_attempt(result).peak >= 120 + RISE);

        keep_route("hops", seeds[i]);
        assert_gap(FAILURE("hops", seeds[i], "--set", "WIDEN=100"), "drop", "right", 700, 0);
        assert_gap(FAILURE("hops", seeds[i], "--set", "BARRED=1"), "wall", "right", 600, 0);
        keep_route("steps", seeds[i]);
        assert_gap(FAILURE("steps", seeds[i], "--set", "BARRED=1"), "wall", "right", 400, 0);
    }
}

static void a_ledge_that_the_route_flew_over_is_still_the_last(void **state) {
    (void)state;
    scratch_write("routes/stones.replay",
                  "foothold replay 1\ngame yard\nlevel stones\nseed 1\ninputs\n"
                  "42 right @ 188 -24\n12 right jump @ 236 -102\n120 right @ 716 -24\n"
                  "33 right @ 848 -24\nend won 207\n");
    assert_gap(FAILURE("stones", "1", "--set", "WIDEN=200"), "drop", "right", 260, -30);
}

static void a_spent_budget_still_shows_an_attempt(void **state) {
    (void)state;
    last_run = check_level(TEST_GAME("yard"), "pit", WORDS("--budget", "100000"));
    const json_t *result = assert_result(last_run, "reach", "pit", "unknown", "budget");
    assert_gap(result, "drop", "right", 300, 0);
    assert_true(json_number(gap_of(result), "attempt_past") > WIDTH);
}

static void a_locked_door_is_traced_to_its_key(void **state) {
    (void)state;
    assert_gap(FRESH("door", "--set", "JUMP=9"), "wall", "right", 400, 0);
    keep_route("door", "1");
    assert_gap(FAILURE("door", "1", "--set", "JUMP=9"), "wall", "left", 120, 0);
}

static void a_key_that_was_on_the_way_is_traced_too(void **state) {
    (void)state;
    keep_route("loft", "1");
    const json_t *result = FAILURE("loft", "1", "--set", "JUMP=11");
    assert_in_range(json_number(json_object_get(result, "at"), "x"), 100, 340);
    assert_contains(last_run->out, "fetched a key");
}

static void a_jump_between_two_points_is_no_walk_through_a_door(void **state) {
    (void)state;
    scratch_write("routes/hurdle.replay",
                  "foothold replay 1\ngame yard\nlevel hurdle\nseed 1\ninputs\n"
                  "12 jump @ 220 -102\n13 - @ 220 -24\n33 right @ 352 -24\n"
                  "25 right jump @ 452 -24\n99 right @ 848 -24\nend won 182\n");
    assert_gap(FAILURE("hurdle", "1", "--set", "JUMP=8"), "wall", "right", 400, 0);
    assert_null(strstr(last_run->out, "fetched a key"));
}

static void a_route_that_wanders_is_followed_to_where_it_is_lost_for_good(void **state) {
    (void)state;
    text route = {0};
    text_printf(&route, "foothold replay 1\ngame yard\nlevel hurdle\nseed 1\ninputs\n");
    for (int i = 0; i < 8; i++) text_printf(&route, "2 right @ 228 -24\n2 left @ 220 -24\n");
    text_printf(&route, "14 left @ 164 -24\n16 left jump @ 100 -96\n20 left @ 20 -94\n"
                        "20 right @ 100 -94\n63 right @ 352 -24\n12 right jump @ 400 -102\n"
                        "112 right @ 848 -24\nend won 289\n");
    scratch_write("routes/hurdle.replay", scratch_keep(text_take(&route)));
    assert_gap(FAILURE("hurdle", "1", "--set", "JUMP=8"), "wall", "right", 400, 0);
}

static void only_the_jump_from_the_ledge_is_measured(void **state) {
    (void)state;
    const json_t *result = FRESH("pit", "--set", "PARKED=1");
    assert_near(json_number(gap_of(result), "attempt_past"), WIDTH + STEP * AIR_TICKS, STEP);
    assert_contains(last_run->out, "the best attempt rises 78 px");
    assert_null(strstr(last_run->out, "-1000)"));
    result = FRESH("terrace", "--set", "HINT=1");
    assert_gap(result, "drop", "right", 300, 0);
    assert_near(json_number(gap_of(result), "attempt_past"), WIDTH + STEP * AIR_TICKS, STEP);
}

static void an_endless_descent_is_named_and_is_not_the_gap(void **state) {
    (void)state;
    last_run = check_level(TEST_GAME("yard"), "shaft", WORDS("--set", "HINT=0", "--budget", "1M"));
    assert_gap(cli_result(last_run, "reach", "shaft"), "drop", "right", 500, 0);
    assert_contains(last_run->out, "an endless descent");
}

static void the_gap_is_in_the_last_room_with_ground(void **state) {
    (void)state;
    skip_when_brief();
    keep_route("rooms", "1");
    const char *const variants[] = {"--fresh", "--jobs=1"}, *const hints[] = {"HINT=0", "HINT=1"};
    for (size_t i = 0; i < 4; i++) {
        const json_t *result =
            FAILURE("rooms", "1", variants[i / 2], "--set", hints[i % 2], "--set", "WIDEN=150");
        assert_gap(result, "drop", "right", 300, 0);
        assert_near(json_number(json_object_get(result, "at"), "room"), 2, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_edge_is_named_whatever_the_game_reports),
        cmocka_unit_test(a_goal_overhead_names_the_ledge_below_it),
        cmocka_unit_test(the_rise_matches_the_closed_form),
        cmocka_unit_test(the_best_attempt_is_the_longest_jump_from_the_edge),
        cmocka_unit_test(the_goal_outweighs_a_far_dead_end),
        cmocka_unit_test(the_saved_route_outweighs_the_goal),
        cmocka_unit_test(a_ledge_that_the_route_flew_over_is_still_the_last),
        cmocka_unit_test(a_spent_budget_still_shows_an_attempt),
        cmocka_unit_test(a_locked_door_is_traced_to_its_key),
        cmocka_unit_test(a_key_that_was_on_the_way_is_traced_too),
        cmocka_unit_test(a_jump_between_two_points_is_no_walk_through_a_door),
        cmocka_unit_test(a_route_that_wanders_is_followed_to_where_it_is_lost_for_good),
        cmocka_unit_test(only_the_jump_from_the_ledge_is_measured),
        cmocka_unit_test(an_endless_descent_is_named_and_is_not_the_gap),
        cmocka_unit_test(the_gap_is_in_the_last_room_with_ground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
