/* Inferring a camera from what a game draws on its screen. */
#include "support/test.h"
#include "target/engine/scroll.h"

enum { TILE = 16, TILES = 60, WIDTH = 320, HEIGHT = 240 };

static fh_shape rect(fh_color color, double x, double y, double w, double h) {
    return (fh_shape){FH_SHAPE_RECT, color, {x, y, w, h}, NULL};
}

/* Uneven ground, a hill that scrolls at half speed, and a meter. The figure is larger than the
 * player's box, and `sway` moves it within that, as an animation does. */
static fh_box find(scroll_memory *last, double camera, double player, double sway, bool blinks) {
    fh_shape shapes[TILES + 5];
    size_t count = 0;
    shapes[count++] = rect(1, 200 - camera / 2, 60, 150, 120);
    for (int i = 0; i < TILES; i++)
        if (i * TILE > camera - TILE && i * TILE < camera + WIDTH)
            shapes[count++] = rect(2, i * TILE - camera, 200 + TILE * (i * i % 7 < 2), TILE, TILE);
    if (!blinks) shapes[count++] = rect(3, player - 2 + sway - camera, 178, 14, 22);
    for (int i = 0; i < 3; i++) shapes[count++] = rect(4, 12 * i, 4, 10, 10);
    return scroll_find_camera(last, &(screen_picture){WIDTH, HEIGHT, 0, shapes, count},
                              (fh_box){player, 180, 10, 20});
}

static void a_screen_that_has_not_scrolled_is_the_world(void **state) {
    (void)state;
    static scroll_memory last;
    for (int player = 10; player < WIDTH; player += 50) {
        fh_box camera = find(&last, 0, player, 1, false);
        assert_true(camera.x == 0 && camera.y == 0 && camera.w == WIDTH && camera.h == HEIGHT);
    }
}

static void scenery_holds_the_camera_while_the_figure_sways_and_blinks(void **state) {
    (void)state;
    static scroll_memory last;
    for (int i = 0; i < 14; i++) {
        int camera = 100 + 37 * i;
        fh_box found = find(&last, camera, camera + 150 + i, i % 3, i % 5 == 4);
        assert_int_equal((int)found.x, camera);
        assert_int_equal((int)found.y, 0);
    }
}

static void a_fixed_sky_does_not_hold_a_camera_that_the_player_has_left(void **state) {
    (void)state;
    static scroll_memory last;
    fh_shape shapes[TILES + 1];
    for (int i = 0; i < TILES; i++) shapes[i] = rect((fh_color)(10 + i), 5 * i, 0, 5, 5);
    shapes[TILES] = rect(3, 150, 180, 10, 20);
    for (int camera = 0; camera < 5 * WIDTH; camera += 2 * WIDTH) {
        fh_box found =
            scroll_find_camera(&last, &(screen_picture){WIDTH, HEIGHT, 0, shapes, TILES + 1},
                               (fh_box){camera + 150, 180, 10, 20});
        assert_int_equal((int)found.x, camera);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_screen_that_has_not_scrolled_is_the_world),
        cmocka_unit_test(scenery_holds_the_camera_while_the_figure_sways_and_blinks),
        cmocka_unit_test(a_fixed_sky_does_not_hold_a_camera_that_the_player_has_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
