#include <foothold/anim.h>

#include "support/test.h"

enum { REST, RUN, LAND, YAWN };
enum { MOVING = 1, LANDED = 2 };

static const fh_anim_frame resting[] = {{10, 2}, {11, 1}, {0}}, running[] = {{20, 1}, {0}},
                           landing[] = {{30, 1}, {31, 2}, {0}}, yawning[] = {{40, 1}, {41, 1}, {0}};

static const fh_anim_state states[] = {
    [REST] = {.frames = resting},
    [RUN] = {running, .sets_vx = true, .vx = 300},
    [LAND] = {landing, .once = true, .sets_vy = true, .vy = 5},
    [YAWN] = {yawning, .once = true},
};

static const fh_anim_rule rules[] = {
    {FH_ANIM_ANY, LAND, .when = LANDED}, {LAND, REST, .at_end = true},
    {REST, RUN, .when = MOVING},         {RUN, REST, .unless = MOVING},
    {REST, YAWN, .after_ticks = 7},
};

static const fh_anim_table table = {states, 4, rules, 5};

static void expect_images(fh_anim *anim, uint32_t signals, const int *images) {
    for (; *images; images++) {
        fh_anim_tick(anim, &table, signals);
        assert_int_equal(fh_anim_image(anim, &table), *images);
    }
}

static void frames_repeat_until_a_timed_rule_and_a_once_state_holds_its_last(void **unused) {
    (void)unused;
    fh_anim anim = {0};
    assert_int_equal(fh_anim_image(&anim, &table), 10);
    expect_images(&anim, 0, (const int[]){10, 11, 10, 10, 11, 10, 40, 41, 41, 41, 0});
    fh_anim settled = anim;
    fh_anim_tick(&anim, &table, 0);
    assert_memory_equal(&anim, &settled, sizeof anim);
}

static void the_first_rule_that_fits_is_taken_and_any_does_not_restart(void **unused) {
    (void)unused;
    fh_anim anim = {0};
    expect_images(&anim, MOVING | LANDED, (const int[]){30, 31, 31, 10, 30, 0});
    expect_images(&anim, MOVING, (const int[]){31, 31, 10, 20, 20, 0});
    assert_false(fh_anim_tick(&anim, &table, MOVING));
    assert_true(fh_anim_tick(&anim, &table, 0));
}

static void a_states_own_motion_is_mirrored_and_bounded(void **unused) {
    (void)unused;
    fh_anim anim = {.state = RUN};
    fh_body body = {.box = {50, 50, 10, 10}, .vy = -1};
    fh_world world = {.bounds = {0, 0, 100, 100}, .margin = 16};
    for (int tick = 0; tick < 60; tick++) {
        fh_anim_drive(&anim, &table, true, &body);
        assert_near(body.vx, -300, 0);
        fh_body_step(&body, &world, 1.0 / 60);
        assert_true(body.box.x >= 16);
    }
    assert_near(body.box.x, 16, 0);
    assert_near(body.vx, 0, 0);
    assert_near(body.vy, -1, 0);
}

static void a_faulty_table_is_named(void **unused) {
    (void)unused;
    assert_null(fh_anim_check(&table));
    assert_contains(fh_anim_check(&(fh_anim_table){0}), "no states");
    assert_contains(fh_anim_check(&(fh_anim_table){states, 3, rules, 5}), "`to`");
    assert_contains(fh_anim_check(&(fh_anim_table){&(fh_anim_state){0}, 1, NULL, 0}), "no frames");
    fh_anim_rule never = {REST, RUN, .when = MOVING, .unless = MOVING};
    assert_contains(fh_anim_check(&(fh_anim_table){states, 4, &never, 1}), "both");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_repeat_until_a_timed_rule_and_a_once_state_holds_its_last),
        cmocka_unit_test(the_first_rule_that_fits_is_taken_and_any_does_not_restart),
        cmocka_unit_test(a_states_own_motion_is_mirrored_and_bounded),
        cmocka_unit_test(a_faulty_table_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
