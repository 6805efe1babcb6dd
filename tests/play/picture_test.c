/* Pictures between ticks, and buttons as keys. */
#include "support/test.h"

#include "play/bindings.h"
#include "play/picture.h"

enum { SIDE = 100 };

static const fh_color WHITE = 0xFFFFFFFF, BLACK = 0x000000FF;

static picture drawn;

static fh_canvas *begin(picture *on, double x, double w, double h) {
    fh_canvas *canvas = picture_begin(on);
    fh_draw_camera(canvas, (fh_box){x, 0, w, h}, BLACK);
    return canvas;
}

static void draw_moment(picture *on, int first_tile, double camera, double hero) {
    fh_canvas *canvas = begin(on, camera, SIDE, SIDE);
    for (int i = first_tile; i < first_tile + 25; i++)
        fh_draw_rect(canvas, (fh_box){4 * i, 90, 4, 4}, WHITE);
    fh_draw_rect(canvas, (fh_box){hero, 86, 4, 4}, WHITE);
}

static void only_what_moved_is_blended(void **unused) {
    (void)unused;
    picture before = {0}, after = {0};
    draw_moment(&before, 0, 3, 50);
    draw_moment(&after, 1, 5, 52);
    picture_blend(&before, &after, 0.25, &drawn);
    assert_near(drawn.camera.x, 3.5, 0);
    for (int i = 0; i < 25; i++) assert_near(drawn.shapes.items[i].numbers[0], 4 * (i + 1), 0);
    assert_near(drawn.shapes.items[25].numbers[0], 50.5, 0);

    draw_moment(&after, 0, 3, 20);
    picture_blend(&before, &after, 0.25, &drawn);
    assert_near(drawn.shapes.items[25].numbers[0], 20, 0);
    picture_free(&before);
    picture_free(&after);
}

static void twins_are_not_swapped(void **unused) {
    (void)unused;
    picture moments[2] = {0};
    for (int tick = 0; tick < 2; tick++) {
        fh_canvas *canvas = begin(&moments[tick], 0, 1000, 1000);
        for (int eye = 0; eye < 2; eye++)
            fh_draw_ellipse(canvas, (fh_box){10 * eye + 7 * tick, 0, 4, 4}, WHITE);
    }
    picture_blend(&moments[0], &moments[1], 0, &drawn);
    for (int eye = 0; eye < 2; eye++) {
        assert_near(drawn.shapes.items[eye].numbers[0], 10 * eye, 0);
        picture_free(&moments[eye]);
    }
}

static void buttons_get_keys_by_name(void **unused) {
    (void)unused;
    char *names[] = {"dash", "ArrowLeft", "move_right", "popup", "Jump", "b"};
    bindings bound = bindings_choose(&(string_list){names, COUNT_OF(names), 0});
    const uint32_t *on = bound.presses;
    assert_int_equal(on['x'] & on[KEY_SHIFT] & on[PAD_X], 1);
    assert_int_equal(on[KEY_LEFT] & on['a'] & on[PAD_LEFT], 2);
    assert_int_equal(on[KEY_RIGHT] & on['d'] & on[PAD_RIGHT], 4);
    assert_int_equal(on['c'] & on[PAD_Y], 8);
    assert_int_equal(on[' '] & on['z'] & on[KEY_UP] & on[PAD_A], 16);
    assert_int_equal(on['b'] & on[PAD_B], 32);
}

static void the_most_buttons_all_get_keys(void **unused) {
    (void)unused;
    string_list buttons = {0};
    for (int i = 0; i < 32; i++) LIST_PUSH(&buttons, string_format("act%d", i));
    bindings bound = bindings_choose(&buttons);
    uint32_t reachable = 0;
    for (int key = 0; key < PAD_LEFT; key++) reachable |= bound.presses[key];
    assert_int_equal(reachable, UINT32_MAX);
    for (const char *own = "prt,.[]\t\r"; *own; own++)
        assert_int_equal(bound.presses[(int)*own], 0);
    string_list_free(&buttons);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_what_moved_is_blended),
        cmocka_unit_test(twins_are_not_swapped),
        cmocka_unit_test(buttons_get_keys_by_name),
        cmocka_unit_test(the_most_buttons_all_get_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
