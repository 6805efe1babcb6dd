/* Shapes as pixels, pictures between ticks, and buttons as keys. */
#include "support/test.h"

#include "base/random.h"
#include "play/bindings.h"
#include "play/blend.h"
#include "play/paint.h"

enum { SIDE = 100 };

static const fh_color WHITE = 0xFFFFFFFF, BLACK = 0x000000FF;

static picture drawn;
static raster surface;

static fh_canvas *begin(picture *on, double x, double w, double h) {
    fh_canvas *canvas = picture_begin(on);
    fh_draw_camera(canvas, (fh_box){x, 0, w, h}, BLACK);
    return canvas;
}

static void paint(bool y_up) {
    raster_free(&surface);
    raster_resize(&surface, SIDE, SIDE);
    paint_picture(&surface, &drawn, (fh_box){0, 0, SIDE, SIDE}, y_up);
}

static uint32_t pixel(int x, int y) {
    return surface.pixels[y * SIDE + x];
}

/* In white pixels. */
static double ink_in_rows(int top, int bottom) {
    double sum = 0;
    for (int i = top * SIDE; i < bottom * SIDE; i++) sum += (surface.pixels[i] & 0xFF) / 255.0;
    return sum;
}

static void smooth_shapes_cover_their_area(void **unused) {
    (void)unused;
    fh_draw_ellipse(begin(&drawn, 0, SIDE, SIDE), (fh_box){70.3, 20.7, -60, 30}, WHITE);
    paint(false);
    assert_near(ink_in_rows(0, SIDE), M_PI * 30 * 15, 1);
    assert_in_range(pixel(10, 35) & 0xFF, 100, 220);
    fh_draw_triangle(begin(&drawn, 0, SIDE, SIDE), 10, 10, 90, 10, 33.3, 55, WHITE);
    paint(false);
    assert_near(ink_in_rows(0, SIDE), 80 * 45 / 2.0, 1);
    fh_draw_rect(begin(&drawn, 0, SIDE, SIDE), (fh_box){10.1, 10, 0.25, 40}, WHITE);
    paint(false);
    assert_near(ink_in_rows(0, SIDE), 10, 0.1);
}

static void parts_meet_without_seams(void **unused) {
    (void)unused;
    fh_canvas *canvas = begin(&drawn, 0, SIDE, SIDE);
    for (int i = 0; i < 20; i++) fh_draw_rect(canvas, (fh_box){i * 5.3, 0, 5.3, 10}, 0xFFFFFF80);
    fh_draw_triangle(canvas, 0, 10, SIDE, 10, SIDE, SIDE, 0xFFFFFF80);
    fh_draw_triangle(canvas, 0, 10, SIDE, SIDE, 0, SIDE, 0xFFFFFF80);
    paint(false);
    for (int i = 0; i < SIDE * SIDE; i++) assert_in_range(surface.pixels[i] & 0xFF, 0x7F, 0x81);
}

static void a_picture_is_letterboxed_and_may_grow_upward(void **unused) {
    (void)unused;
    fh_draw_rect(begin(&drawn, -5, 10, 5), (fh_box){-5, -100, 1, 101}, 0x123456FF);
    paint(false);
    assert_int_equal(pixel(9, 24), 0);
    assert_int_equal(pixel(9, 25) & pixel(0, 34), 0x123456);
    assert_int_equal(pixel(10, 25) | pixel(9, 35), 0);
    paint(true);
    assert_int_equal(pixel(9, 65) & pixel(9, 74), 0x123456);
    assert_int_equal(pixel(9, 64) | pixel(9, 75), 0);
}

static void text_is_upright_in_its_box(void **unused) {
    (void)unused;
    fh_draw_text(begin(&drawn, 0, SIDE, SIDE), 10, 10, 40, "T", WHITE);
    for (int y_up = 0; y_up < 2; y_up++) {
        paint(y_up);
        int top = y_up ? 50 : 10;
        assert_near(ink_in_rows(top, top + 40), ink_in_rows(0, SIDE), 0);
        assert_true(ink_in_rows(top, top + 20) > 2 * ink_in_rows(top + 20, top + 40));
    }
}

static void every_character_has_strokes(void **unused) {
    (void)unused;
    for (unsigned code = '!'; code <= 0xFF; code++) {
        char plain[] = {(char)code, 0};
        char coded[] = {(char)(0xC0 | code >> 6), (char)(0x80 | (code & 0x3F)), 0};
        stroke_list strokes = {0};
        double width = font_strokes(code < 0xC0 ? plain : coded, &strokes);
        assert_true(strokes.count > 0 && width > 0.1 && width < 1);
        LIST_FREE(&strokes);
    }
    assert_near(font_width("é"), font_width("e"), 0);
}

static void wild_numbers_stay_in_the_frame(void **unused) {
    (void)unused;
    static const double wild[] = {0, 1e-300, -3, 7.5, 50, 99.9, -1e9, 1e18, 1e308, -1e308, NAN};
    rng chance = {1};
    fh_canvas *canvas = begin(&drawn, 0, SIDE, SIDE / 2.0);
    for (int i = 0; i < 1500; i++) {
        fh_shape shape = {(fh_shape_kind)rng_below(&chance, 6), WHITE, {0}, i % 9 ? "a\xE2" : NULL};
        for (int n = 0; n < 6; n++) shape.numbers[n] = wild[rng_below(&chance, COUNT_OF(wild))];
        canvas->add(canvas, &shape);
    }
    paint(false);
    assert_near(ink_in_rows(0, 25) + ink_in_rows(75, SIDE), 0, 0);
    assert_true(ink_in_rows(25, 75) > 0);
}

static void draw_moment(picture *on, int first_tile, double camera, double hero) {
    fh_canvas *canvas = begin(on, camera, SIDE, SIDE);
    for (int i = first_tile; i < first_tile + 25; i++)
        fh_draw_rect(canvas, (fh_box){4 * i, 90, 4, 4}, WHITE);
    fh_draw_rect(canvas, (fh_box){hero, 86, 4, 4}, WHITE);
}

static void only_what_moved_is_blended(void **unused) {
    (void)unused;
    picture before = {0}, after = {0}, origins = {0};
    draw_moment(&before, 0, 3, 50);
    draw_moment(&after, 1, 5, 52);
    blend_pair(&before, &after, &origins);
    blend_at(&origins, &after, 0.25, &drawn);
    assert_near(drawn.camera.x, 3.5, 0);
    for (int i = 0; i < 25; i++) assert_near(drawn.figures.items[i].numbers[0], 4 * (i + 1), 0);
    assert_near(drawn.figures.items[25].numbers[0], 50.5, 0);

    draw_moment(&after, 0, 3, 20);
    blend_pair(&before, &after, &origins);
    blend_at(&origins, &after, 0.25, &drawn);
    assert_near(drawn.figures.items[25].numbers[0], 20, 0);
    picture_free(&before);
    picture_free(&after);
    picture_free(&origins);
}

static void twins_are_not_swapped(void **unused) {
    (void)unused;
    picture moments[2] = {0}, origins = {0};
    for (int tick = 0; tick < 2; tick++) {
        fh_canvas *canvas = begin(&moments[tick], 0, 1000, 1000);
        for (int eye = 0; eye < 2; eye++)
            fh_draw_ellipse(canvas, (fh_box){10 * eye + 7 * tick, 0, 4, 4}, WHITE);
    }
    blend_pair(&moments[0], &moments[1], &origins);
    for (int eye = 0; eye < 2; eye++) {
        assert_near(origins.figures.items[eye].numbers[0], 10 * eye, 0);
        picture_free(&moments[eye]);
    }
    picture_free(&origins);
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
        cmocka_unit_test(smooth_shapes_cover_their_area),
        cmocka_unit_test(parts_meet_without_seams),
        cmocka_unit_test(a_picture_is_letterboxed_and_may_grow_upward),
        cmocka_unit_test(text_is_upright_in_its_box),
        cmocka_unit_test(every_character_has_strokes),
        cmocka_unit_test(wild_numbers_stay_in_the_frame),
        cmocka_unit_test(only_what_moved_is_blended),
        cmocka_unit_test(twins_are_not_swapped),
        cmocka_unit_test(buttons_get_keys_by_name),
        cmocka_unit_test(the_most_buttons_all_get_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
