/* Measures the module that ships. Its constants are read through fh_game.params. */
#include <foothold/canvas.h>
#include <foothold/tiled.h>

#include <dlfcn.h>
#include <stdio.h>

#include "base/random.h"
#include "support/scratch.h"
#include "support/test.h"

enum { LEFT = 1, RIGHT = 2, JUMP = 4, PUFF = 8, LEVELS = 7, HIGHEST = 147, LOW_ROOF = 80 };

typedef struct snapshot {
    uint64_t words[64];
} snapshot;

typedef struct flight {
    double rise, range, seconds;
    double metered; /* seconds in which the meter went down */
} flight;

static void *module;
static const fh_game *game;

/* Each test gets the module afresh, and so its default parameters. */
static int load(void **state) {
    (void)state;
    module = dlopen(BUILD_DIR "/puff.so", RTLD_NOW);
    if (!module) return -1;
    const fh_game *(*entry)(void);
    *(void **)&entry = dlsym(module, "foothold_game");
    game = entry();
    return game->state_size <= sizeof(snapshot) ? 0 : -1;
}

static int unload(void **state) {
    (void)state;
    return dlclose(module);
}

static double *param(const char *name) {
    const fh_param *found = game->params;
    while (found->name && strcmp(found->name, name) != 0) found++;
    assert_non_null(found->name);
    return found->address;
}

static fh_view view_of(const snapshot *now) {
    fh_view view = {0};
    game->observe(now, &view);
    return view;
}

static fh_view play(snapshot *now, uint32_t held, int ticks) {
    for (int i = 0; i < ticks; i++) game->tick(now, held);
    return view_of(now);
}

static snapshot begin(const char *path) {
    snapshot now = {0};
    const char *problem = game->start(&now, path, 0);
    if (problem) fail_msg("%s", problem);
    return now;
}

static const char *level_path(int number) {
    static char path[sizeof SOURCE_DIR + 64];
    snprintf(path, sizeof path, SOURCE_DIR "/examples/puff/levels/%d.tmx", number);
    return path;
}

/* A long floor at `y` with the start on it, and `more` objects from line 5. */
static const char *floor_map(int y, const char *more) {
    char text[2048];
    snprintf(text, sizeof text,
             "<map orientation='orthogonal' width='300' height='20' tilewidth='32' tileheight='32'>"
             "<objectgroup>\n"
             "<object type='ground' x='0' y='%d' width='9600' height='20'/>\n"
             "<object type='start' x='100' y='%d' width='10' height='10'/>\n"
             "<object type='flag' x='9000' y='0' width='10' height='600'/>\n"
             "%s</objectgroup></map>",
             y, y - 10, more);
    return scratch_write("floor.tmx", text);
}

/* A running jump from a floor at `y`. Puff is down for `on` ticks in each `cycle`. */
static flight fly(int y, int on, int cycle) {
    snapshot now = begin(floor_map(y, ""));
    fh_view from = view_of(&now), view = from;
    flight result = {0};
    int ticks = 0;
    do {
        double meter = view.resource;
        view = play(&now, RIGHT | JUMP | (ticks++ % cycle < on ? PUFF : 0), 1);
        result.rise = fmax(result.rise, from.player.y - view.player.y);
        if (view.resource < meter) result.metered += 1 / game->tick_hz;
    } while (!view.grounded && view.status == FH_PLAYING);
    result.range = view.player.x - from.player.x;
    result.seconds = ticks / game->tick_hz;
    return result;
}

/* Ticks sample the arc: the top is missed by under a tick's fall, the landing by under a tick. */
static void assert_parabola(flight jump, double headroom) {
    double gravity = *param("GRAV"), speed = *param("JUMP_V"), tick = 1 / game->tick_hz;
    double rise = fmin(speed * speed / (2 * gravity), headroom);
    double up = (speed - sqrt(fmax(speed * speed - 2 * gravity * rise, 0))) / gravity;
    double seconds = up + sqrt(2 * rise / gravity), sag = gravity * tick * tick / 2;
    assert_near(jump.rise, rise - sag / 2, sag / 2 + 1e-9);
    assert_near(jump.range, *param("MOVE") * (seconds + tick / 2),
                *param("MOVE") * tick / 2 + 1e-9);
}

static void a_jump_in_open_sky_is_the_parabola(void **state) {
    (void)state;
    assert_int_equal(lround(fly(HIGHEST, 0, 1).rise), 136);
    for (int i = 0; i < 20; i++) {
        assert_parabola(fly(500, 0, 1), INFINITY);
        *param("GRAV") *= 1.03;
        *param("JUMP_V") *= 0.98;
        *param("MOVE") *= 1.05;
    }
}

static void a_jump_under_a_ceiling_is_the_cut_parabola(void **state) {
    (void)state;
    snapshot now = begin(floor_map(HIGHEST, ""));
    double head = view_of(&now).player.y;
    for (int roof = -40; roof < 105; roof += 7) {
        *param("ROOF") = roof;
        assert_parabola(fly(HIGHEST, 0, 1), head - roof);
    }
    *param("ROOF") = LOW_ROOF;
    assert_int_equal(lround(fly(HIGHEST, 0, 1).rise), 29);
}

static void a_full_meter_floats_for_about_a_second(void **state) {
    (void)state;
    double seconds = fly(500, 1, 1).metered;
    assert_near(seconds, 1.07, 0.02);
    assert_near(seconds * *param("MOVE"), 350, 10);
    *param("PUFF_RAMP") = 0;
    assert_true(fly(500, 1, 1).seconds > 10);
}

static void tapping_does_not_dodge_the_cost(void **state) {
    (void)state;
    const int floors[] = {500, HIGHEST};
    for (int i = 0; i < 2; i++) {
        double held = fly(floors[i], 1, 1).seconds;
        for (int cycle = 2; cycle <= 30; cycle++)
            for (int on = 1; on < cycle; on += 1 + on / 2)
                assert_true(fly(floors[i], on, cycle).seconds < held + 2.5 / game->tick_hz);
        *param("ROOF") = LOW_ROOF;
    }
}

/* Holds right and puff and taps jump, at several rhythms. Returns the share of runs won. */
static double cruise(int number) {
    snapshot first = begin(level_path(number));
    int wins = 0, runs = 0;
    for (int cycle = 10; cycle <= 30; cycle += 2) {
        for (int offset = 0; offset < cycle; offset += 3, runs++) {
            snapshot now = first;
            for (int i = offset; i < 1200; i++)
                game->tick(&now, RIGHT | PUFF | (i % cycle < 4 ? JUMP : 0));
            wins += view_of(&now).status == FH_WON;
        }
    }
    return (double)wins / runs;
}

static void only_a_flat_cost_lets_a_player_cruise(void **state) {
    (void)state;
    for (int number = 1; number <= LEVELS; number++) assert_true(cruise(number) < 0.3);
    *param("PUFF_RAMP") = 0;
    for (int number = 1; number <= LEVELS; number++) assert_true(cruise(number) > 0.95);
}

/* Thorns from the bottom of the map to well above the hero's feet, with its head at the roof. */
static bool is_walled_off(int number) {
    snapshot now = begin(level_path(number));
    fh_view view = view_of(&now);
    const fh_tiled_map *map = fh_tiled_load(level_path(number), NULL);
    bool walled = false;
    for (size_t i = 0; i < map->object_count; i++) {
        fh_box box = map->objects[i].box;
        const char *kind = map->objects[i].class_name;
        if (strcmp(kind, "ground") == 0 || strcmp(kind, "plank") == 0)
            assert_true(box.y >= HIGHEST);
        walled |= strcmp(kind, "thorns") == 0 && box.x > view.player.x && box.x < view.goal.x &&
                  box.y + 20 < LOW_ROOF + view.player.h && box.y + box.h >= map->bounds.h;
    }
    fh_tiled_free(map);
    return walled;
}

static void the_low_ceiling_walls_off_all_but_level_four(void **state) {
    (void)state;
    for (int number = 1; number <= LEVELS; number++)
        assert_int_equal(is_walled_off(number), number != 4);
}

static void the_door_needs_the_key(void **state) {
    (void)state;
    snapshot now =
        begin(floor_map(500, "<object type='door' x='300' y='400' width='9' height='100'/>"
                             "<object type='key' x='0' y='480' width='9' height='9'/>"));
    fh_view view = play(&now, RIGHT, 100);
    assert_true(view.player.x + view.player.w == 300 && view.mode == 0);
    assert_int_equal(play(&now, LEFT, 100).mode, 1);
    assert_int_equal(play(&now, RIGHT, 2000).status, FH_WON);
}

static void thorns_kill_at_any_speed(void **state) {
    (void)state;
    for (int i = 0; i < 8; i++) {
        snapshot now =
            begin(floor_map(500, "<object type='thorns' x='900' y='490' width='1' height='10'/>"));
        assert_int_equal(play(&now, RIGHT, 200).status, FH_DEAD);
        *param("MOVE") *= 3;
    }
}

static void a_ferry_carries_a_hero_who_stands_still(void **state) {
    (void)state;
    snapshot now = begin(floor_map(
        500,
        "<object type='plank' x='80' y='450' width='70' height='10'><properties>"
        "<property name='dx' value='600'/><property name='dy' value='-90'/></properties></object>"
        "<object type='start' x='100' y='440' width='10' height='10'/>"));
    fh_box from = view_of(&now).player;
    for (int i = 0; i < 180; i++) assert_true(play(&now, 0, 1).grounded);
    assert_near(view_of(&now).player.x, from.x + 600, 1e-6);
    assert_near(view_of(&now).player.y, from.y - 90, 1e-6);
}

static void check_shape(fh_canvas *canvas, const fh_shape *shape) {
    (void)canvas;
    for (int i = 0; i < 6; i++) assert_true(isfinite(shape->numbers[i]));
}

static void random_play_keeps_the_contract(void **state) {
    (void)state;
    rng random = {1};
    for (int trial = 0; trial < 2 * LEVELS; trial++) {
        if (trial == LEVELS) *param("ROOF") = LOW_ROOF;
        snapshot first = begin(level_path(1 + trial % LEVELS)), now = first;
        for (int i = 0; i < 1000; i++) {
            uint32_t held = rng_below(&random, 16) & (rng_one_in(&random, 3) ? 15 : 14);
            fh_view view = play(&now, held, (int)rng_span(&random, 30));
            fh_box at = view.player, bounds = view.bounds;
            assert_true(at.x >= bounds.x && at.x + at.w <= bounds.x + bounds.w);
            assert_true(at.y >= bounds.y && at.y + at.h <= bounds.y + bounds.h);
            assert_null(view.broken);
            snapshot drawn = now;
            game->draw(&drawn, &(fh_canvas){check_shape, i % 2});
            assert_memory_equal(&drawn, &now, sizeof now);
            if (view.status != FH_PLAYING) now = first;
        }
    }
}

static void the_key_counts_time_only_where_something_moves(void **state) {
    (void)state;
    const int still = 1, ferry = 3;
    for (int number = still; number <= ferry; number += ferry - still) {
        snapshot first = begin(level_path(number)), now = first;
        play(&now, 0, 7);
        assert_int_equal(game->key(&now) == game->key(&first), number == still);
    }
}

static void a_bad_map_is_refused_with_its_line(void **state) {
    (void)state;
    snapshot now = {0};
    const char *map = floor_map(500, "<object type='lava' x='1' y='1' width='9' height='9'/>");
    assert_contains(game->start(&now, map, 0), "floor.tmx:5: an object's class must be");
    assert_contains(game->start(&now, scratch_path("none.tmx"), 0), "none.tmx");
}

#define FRESH(test) cmocka_unit_test_setup_teardown(test, load, unload)

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH(a_jump_in_open_sky_is_the_parabola),
        FRESH(a_jump_under_a_ceiling_is_the_cut_parabola),
        FRESH(a_full_meter_floats_for_about_a_second),
        FRESH(tapping_does_not_dodge_the_cost),
        FRESH(only_a_flat_cost_lets_a_player_cruise),
        FRESH(the_low_ceiling_walls_off_all_but_level_four),
        FRESH(the_door_needs_the_key),
        FRESH(thorns_kill_at_any_speed),
        FRESH(a_ferry_carries_a_hero_who_stands_still),
        FRESH(random_play_keeps_the_contract),
        FRESH(the_key_counts_time_only_where_something_moves),
        FRESH(a_bad_map_is_refused_with_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
