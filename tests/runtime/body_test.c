#include <foothold/body.h>

#include "base/random.h"
#include "support/test.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

static const int RATES[] = {1, 30, 50, 60, 75, 120, 144, 240, 360};
static const double GRAVITY = 2000;

static fh_body body_at(double x, double y, double vx, double vy) {
    return (fh_body){.box = {x, y, 20, 30}, .vx = vx, .vy = vy};
}

static fh_world world_of(const fh_solid *solids, size_t count) {
    return (fh_world){.gravity = GRAVITY, .solids = solids, .solid_count = count};
}

static double between(rng *random, double low, double high) {
    return low + (high - low) * rng_unit(random);
}

static void move_solids(fh_solid *solids, size_t count, double seconds) {
    for (size_t i = 0; i < count; i++) {
        solids[i].box.x += solids[i].vx * seconds;
        solids[i].box.y += solids[i].vy * seconds;
    }
}

/* Runs one second, and returns every contact made in it. */
static uint32_t run_second(fh_body *body, const fh_world *world, int rate) {
    uint32_t contacts = 0;
    for (int i = 0; i < rate; i++) {
        fh_body_step(body, world, 1.0 / rate);
        contacts |= body->contacts;
    }
    return contacts;
}

/* Boxes on a grid, so that seams, corners and exact fits are common. None is at the origin. */
static void scatter_solids(rng *random, fh_solid *solids, size_t count) {
    for (size_t i = 0; i < count; i++) {
        do {
            solids[i] = (fh_solid){
                .box = {10.0 * rng_below(random, 40) - 200, 10.0 * rng_below(random, 40) - 200,
                        10.0 + 10 * rng_below(random, 9), 10.0 + 10 * rng_below(random, 9)},
                .one_way = rng_one_in(random, 5)};
        } while (fh_boxes_overlap(solids[i].box, body_at(0, 0, 0, 0).box));
    }
}

static void assert_outside(const fh_body *body, const fh_world *world) {
    fh_box core = {body->box.x + 1e-6, body->box.y + 1e-6, body->box.w - 2e-6, body->box.h - 2e-6};
    for (size_t i = 0; i < world->solid_count; i++)
        assert_true(world->solids[i].one_way || !fh_boxes_overlap(core, world->solids[i].box));
}

static void terminal_velocity_begins_inside_a_tick(void **state) {
    (void)state;
    fh_world world = {.gravity = GRAVITY, .max_fall = 777};
    double until = (777 + 500) / GRAVITY;
    for (size_t r = 0; r < COUNT(RATES); r++) {
        fh_body body = body_at(0, 0, 123, -500);
        run_second(&body, &world, RATES[r]);
        assert_near(body.box.x, 123, 1e-9);
        assert_near(body.box.y, (777 - 500) / 2.0 * until + 777 * (1 - until), 1e-9);
        assert_true(body.vy == 777);
    }
}

static void a_ceiling_is_hit_inside_a_tick(void **state) {
    (void)state;
    fh_solid roof = {.box = {-50, -47, 100, 10}};
    fh_world worlds[] = {world_of(&roof, 1), {.gravity = GRAVITY, .bounds = {0, -37, 0, 1e4}}};
    double falling = 1 - (700 - sqrt(700 * 700 - 2 * GRAVITY * 37)) / GRAVITY;
    for (size_t i = 0; i < 2 * COUNT(RATES); i++) {
        fh_body body = body_at(0, 0, 0, -700);
        assert_int_equal(run_second(&body, &worlds[i % 2], RATES[i / 2]),
                         FH_BODY_CEILING | (i % 2 ? FH_BODY_CLAMPED : 0));
        assert_near(body.box.y, -37 + GRAVITY * falling * falling / 2, 1e-9);
    }
}

static void any_throw_ends_alike_at_every_rate(void **state) {
    (void)state;
    rng random = {1};
    for (int trial = 0; trial < 1000; trial++) {
        fh_solid solids[12];
        scatter_solids(&random, solids, COUNT(solids));
        fh_world world = world_of(solids, COUNT(solids));
        world.max_fall = 600;
        fh_body thrown = body_at(0, 0, between(&random, -400, 400), between(&random, -900, 300));
        fh_body once = thrown;
        run_second(&once, &world, 1);
        for (size_t r = 1; r < COUNT(RATES); r++) {
            fh_body body = thrown;
            run_second(&body, &world, RATES[r]);
            assert_near(body.box.x, once.box.x, 1e-5);
            assert_near(body.box.y, once.box.y, 1e-5);
        }
    }
}

static void no_speed_leaves_a_thin_walled_room(void **state) {
    (void)state;
    rng random = {2};
    for (int trial = 0; trial < 300; trial++) {
        fh_solid solids[10] = {{.box = {-300, -300.01, 600, 0.01}},
                               {.box = {-300, 300, 600, 0.01}, .one_way = true},
                               {.box = {-300.01, -300, 0.01, 600}},
                               {.box = {300, -300, 0.01, 600}}};
        scatter_solids(&random, solids + 4, 6);
        fh_world world = world_of(solids, COUNT(solids));
        fh_body body = body_at(0, 0, 0, 0);
        for (int i = 0; i < 200; i++) {
            double speed = pow(10, between(&random, 2, 12));
            body.vx = speed * (rng_one_in(&random, 4) ? 1 : between(&random, -1, 1));
            body.vy = speed * (rng_one_in(&random, 4) ? -1 : between(&random, -1, 1));
            fh_body_step(&body, &world, 1.0 / 60);
            assert_outside(&body, &world);
            assert_near(body.box.x, -10, 290 + 1e-6);
            assert_near(body.box.y, -15, 285 + 1e-6);
        }
    }
}

static void a_diagonal_path_meets_only_what_is_on_it(void **state) {
    (void)state;
    fh_solid solids[] = {
        {.box = {900, 0, 200, 50}}, {.box = {0, 900, 50, 200}}, {.box = {500, 400, 1, 200}}};
    fh_world world = {.solids = solids, .solid_count = 2};
    fh_body body = body_at(0, 0, 1000, 1000);
    assert_int_equal(run_second(&body, &world, 1), 0);
    world.solid_count = 3;
    body = body_at(0, 0, 1000, 1000);
    assert_int_equal(run_second(&body, &world, 1), FH_BODY_RIGHT);
    assert_true(body.box.x == 480);
}

static void seams_catch_nothing(void **state) {
    (void)state;
    fh_solid floor[40], wall[40];
    for (int i = 0; i < 40; i++) {
        floor[i] = (fh_solid){.box = {0.1 * 101 * i, 30, 10.1, 10}};
        wall[i] = (fh_solid){.box = {20, 30.0 * i, 10, 30}};
    }
    fh_world across = world_of(floor, 40), down = world_of(wall, 40);
    fh_body walker = body_at(0, 0, 300, 0), slider = body_at(0, 0, 0, 0);
    for (int i = 0; i < 60; i++) {
        fh_body_step(&walker, &across, 1.0 / 60);
        assert_int_equal(walker.contacts, FH_BODY_GROUNDED);
        slider.vx = 300;
        fh_body_step(&slider, &down, 1.0 / 60);
        assert_int_equal(slider.contacts, FH_BODY_RIGHT);
    }
    assert_near(walker.box.x, 300, 1e-9);
    assert_near(slider.box.y, GRAVITY / 2, 1e-9);
}

static void corner_to_corner_is_a_landing(void **state) {
    (void)state;
    fh_solid block = {.box = {120, 130, 500, 50}};
    fh_world world = {.solids = &block, .solid_count = 1};
    fh_body body = body_at(0, 0, 200, 200);
    assert_int_equal(run_second(&body, &world, 1), FH_BODY_GROUNDED);
    assert_true(body.box.x == 200 && body.box.y == 100);
}

static void one_way_solids_hold_only_from_above(void **state) {
    (void)state;
    fh_solid planks[] = {{.box = {-50, -40, 100, 10}, .one_way = true},
                         {.box = {-50, -100, 100, 10}, .one_way = true}};
    fh_world world = world_of(planks, 2);
    for (size_t r = 0; r < COUNT(RATES); r++) {
        fh_body body = body_at(0, 0, 0, -700); /* its feet stop short of the upper plank */
        assert_int_equal(run_second(&body, &world, RATES[r]), FH_BODY_GROUNDED);
        assert_true(body.box.y == -70 && body.ground == 0);
    }
}

static void a_rider_stays_on_through_every_turn(void **state) {
    (void)state;
    rng random = {3};
    fh_solid lift = {.box = {-40, 30, 100, 10}};
    fh_world world = world_of(&lift, 1);
    fh_body body = body_at(0, 0, 0, 0);
    for (int i = 0; i < 5000; i++) {
        double seconds = 1.0 / RATES[rng_below(&random, COUNT(RATES))];
        lift.vx = between(&random, -900, 900);
        lift.vy = between(&random, -900, 900);
        lift.one_way = rng_one_in(&random, 2);
        fh_body_step(&body, &world, seconds);
        move_solids(&lift, 1, seconds);
        assert_true(body.contacts == FH_BODY_GROUNDED && body.ground == 0);
        assert_near(body.box.x - lift.box.x, 40, 1e-6);
        assert_near(body.box.y - lift.box.y, -30, 1e-9);
    }
}

static void a_sinking_lift_leaves_its_rider_on_the_floor(void **state) {
    (void)state;
    fh_solid solids[] = {{.box = {-50, 30, 60, 10}, .vy = 100}, {.box = {10, 73, 60, 10}}};
    fh_world world = world_of(solids, 2);
    fh_body body = body_at(0, 0, 0, 0);
    run_second(&body, &world, 1);
    assert_true(body.box.y == 43 && body.ground == 1);
}

static void a_fast_solid_pushes_and_then_crushes(void **state) {
    (void)state;
    fh_solid solids[] = {{.box = {-1000, 0, 1, 30}, .vx = 6e4}, {.box = {1500, 0, 1, 30}}};
    fh_world world = {.solids = solids, .solid_count = 2};
    fh_body body = body_at(0, 0, 0, 0);
    fh_body_step(&body, &world, 1.0 / 30);
    assert_int_equal(body.contacts, FH_BODY_LEFT);
    assert_near(body.box.x, 1001, 1e-9);
    assert_true(body.vx == 0);
    move_solids(solids, 2, 1.0 / 30);
    fh_body_step(&body, &world, 1.0 / 30);
    assert_true(body.contacts & FH_BODY_CRUSHED);
    assert_true(body.box.x == 1480);
}

static void moving_solids_never_enter_a_body_unreported(void **state) {
    (void)state;
    rng random = {4};
    for (int trial = 0; trial < 2000; trial++) {
        fh_solid solids[10];
        scatter_solids(&random, solids, COUNT(solids));
        for (size_t i = 0; i < 5; i++) {
            solids[i].vx = 60.0 * rng_below(&random, 7) - 180;
            solids[i].vy = 60.0 * rng_below(&random, 7) - 180;
        }
        fh_world world = world_of(solids, COUNT(solids));
        fh_body body = body_at(0, 0, 0, 0);
        for (int i = 0; i < 100 && !(body.contacts & FH_BODY_CRUSHED); i++) {
            assert_outside(&body, &world);
            body.vx = 60.0 * rng_below(&random, 11) - 300;
            if (rng_one_in(&random, 20)) body.vy = -600;
            fh_body_step(&body, &world, 1.0 / 60);
            move_solids(solids, COUNT(solids), 1.0 / 60);
        }
    }
}

/* A step takes a shortcut when little is near. A solid around everything rules that out. */
static void a_solid_that_is_never_met_changes_no_bit(void **state) {
    (void)state;
    rng random = {7};
    for (int trial = 0; trial < 10000; trial++) {
        fh_solid solids[15] = {[14] = {.box = {-1e6, -1e6, 2e6, 2e6}, .one_way = true}};
        scatter_solids(&random, solids, 14);
        solids[0].vx = solids[1].vy = 60;
        solids[2].vx = -60;
        fh_world plain = world_of(solids, 14), enclosed = world_of(solids, 15);
        fh_body body = body_at(0, 0, 0, 0);
        double vx = 60.0 * rng_below(&random, 11) - 300;
        for (int i = 0; i < 60; i++) {
            body.vx = vx;
            if (rng_one_in(&random, 30)) body.vy = -600;
            fh_body twin = body;
            fh_body_step(&body, &plain, 1.0 / 60);
            fh_body_step(&twin, &enclosed, 1.0 / 60);
            assert_memory_equal(&body, &twin, sizeof body);
            move_solids(solids, 14, 1.0 / 60);
        }
    }
}

static void assert_within(const fh_body *body, fh_box bounds, double margin) {
    assert_true(body->box.x >= bounds.x + margin && body->box.y >= bounds.y + margin);
    assert_true(body->box.x + body->box.w <= bounds.x + bounds.w - margin);
    assert_true(body->box.y + body->box.h <= bounds.y + bounds.h - margin);
}

static void bounds_hold_the_whole_box_and_clamp_once(void **state) {
    (void)state;
    rng random = {5};
    for (int trial = 0; trial < 20000; trial++) {
        fh_world world = {.gravity = between(&random, -GRAVITY, GRAVITY),
                          .bounds = {between(&random, -99, 9), between(&random, -99, 9),
                                     between(&random, 80, 200), between(&random, 80, 200)},
                          .margin = between(&random, 0, 16)};
        fh_body body = body_at(between(&random, -200, 200), between(&random, -200, 200),
                               between(&random, -9e3, 9e3), between(&random, -9e3, 9e3));
        body.box.w = between(&random, 1, 40);
        if (trial % 2) {
            fh_body_step(&body, &world, 1.0 / 60);
        } else {
            fh_body_clamp(&body, world.bounds, world.margin);
        }
        assert_within(&body, world.bounds, world.margin);
        fh_body again = body;
        assert_false(fh_body_clamp(&again, world.bounds, world.margin));
        assert_memory_equal(&again, &body, sizeof body);
    }
}

static void nothing_winds_up_against_the_bounds(void **state) {
    (void)state;
    fh_world world = {.gravity = GRAVITY, .bounds = {0, 0, 100, 100}, .margin = 16};
    fh_body body = body_at(64, 54, 0, 0);
    assert_int_equal(run_second(&body, &world, 60), FH_BODY_GROUNDED);
    for (int i = 0; i < 100; i++) {
        body.vx += 50;
        fh_body_step(&body, &world, 1.0 / 60);
        assert_int_equal(body.contacts, FH_BODY_GROUNDED | FH_BODY_RIGHT | FH_BODY_CLAMPED);
        assert_true(body.vx == 0 && body.vy == 0 && body.box.x == 64 && body.ground == -1);
    }
}

static void numbers_that_are_not_finite_do_not_spread(void **state) {
    (void)state;
    fh_world world = {.gravity = GRAVITY, .bounds = {0, 0, 100, 100}};
    const double odd[] = {NAN, INFINITY, -INFINITY, -1, 1};
    for (int i = 0; i < 125; i++) {
        fh_body body = body_at(odd[i % 5], odd[i % 5], odd[i / 5 % 5], odd[i / 5 % 5]);
        fh_body_step(&body, &world, odd[i / 25]);
        assert_within(&body, world.bounds, 0);
        assert_true(isfinite(body.vx) && isfinite(body.vy));
    }
}

static void every_compiler_gives_the_same_bits(void **state) {
    (void)state;
    rng random = {6};
    fh_solid solids[16];
    scatter_solids(&random, solids, COUNT(solids));
    fh_world world = world_of(solids, COUNT(solids));
    world.bounds = (fh_box){-250, -250, 500, 500};
    world.max_fall = 700;
    fh_body body = body_at(0, 0, 0, 0);
    uint64_t hash = 0, words[sizeof body / sizeof hash];
    for (int i = 0; i < 20000; i++) {
        if (i % 25 == 0) body.vx = between(&random, -400, 400);
        if (i % 40 == 0) body.vy = between(&random, -1200, 0);
        fh_body_step(&body, &world, 1.0 / 60);
        memcpy(words, &body, sizeof body);
        for (size_t w = 0; w < COUNT(words); w++) hash = hash_add(hash, words[w]);
    }
    assert_int_equal(hash, 0x22f3fd18b8db3ad3u);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(terminal_velocity_begins_inside_a_tick),
        cmocka_unit_test(a_ceiling_is_hit_inside_a_tick),
        cmocka_unit_test(any_throw_ends_alike_at_every_rate),
        cmocka_unit_test(no_speed_leaves_a_thin_walled_room),
        cmocka_unit_test(a_diagonal_path_meets_only_what_is_on_it),
        cmocka_unit_test(seams_catch_nothing),
        cmocka_unit_test(corner_to_corner_is_a_landing),
        cmocka_unit_test(one_way_solids_hold_only_from_above),
        cmocka_unit_test(a_rider_stays_on_through_every_turn),
        cmocka_unit_test(a_sinking_lift_leaves_its_rider_on_the_floor),
        cmocka_unit_test(a_fast_solid_pushes_and_then_crushes),
        cmocka_unit_test(moving_solids_never_enter_a_body_unreported),
        cmocka_unit_test(a_solid_that_is_never_met_changes_no_bit),
        cmocka_unit_test(bounds_hold_the_whole_box_and_clamp_once),
        cmocka_unit_test(nothing_winds_up_against_the_bounds),
        cmocka_unit_test(numbers_that_are_not_finite_do_not_spread),
        cmocka_unit_test(every_compiler_gives_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
