/* Shapes and text as pixels, through SDL's software renderer. */
#include "support/test.h"

#include "base/hash.h"
#include "base/random.h"
#include "play/window/paint.h"

enum { SIDE = 100 };

static const fh_color WHITE = 0xFFFFFFFF, BLACK = 0x000000FF;

static picture drawn;
static SDL_Surface *surface;
static SDL_Renderer *renderer;
static painter brush;

static fh_canvas *begin(picture *on, double x, double w, double h) {
    fh_canvas *canvas = picture_begin(on);
    fh_draw_camera(canvas, (fh_box){x, 0, w, h}, BLACK);
    return canvas;
}

static int open_renderer(void **unused) {
    (void)unused;
    surface = SDL_CreateRGBSurfaceWithFormat(0, SIDE, SIDE, 32, SDL_PIXELFORMAT_RGB888);
    renderer = SDL_CreateSoftwareRenderer(surface);
    return !renderer || !painter_open(&brush, renderer);
}

/* As a graphics card paints. */
static int open_supersampled(void **unused) {
    int failed = open_renderer(unused);
    brush.supersamples = true;
    return failed;
}

static int close_renderer(void **unused) {
    (void)unused;
    painter_close(&brush);
    SDL_DestroyRenderer(renderer);
    SDL_FreeSurface(surface);
    SDL_Quit();
    picture_free(&drawn);
    return 0;
}

/* On black, which hides the letterbox's own color. */
static void paint(bool y_up) {
    picture black = {0};
    begin(&black, 0, SIDE, SIDE);
    assert_true(painter_begin(&brush, SIDE));
    painter_draw(&brush, &black, (fh_box){0, 0, SIDE, SIDE}, false);
    painter_draw(&brush, &drawn, (fh_box){0, 0, SIDE, SIDE}, y_up);
    painter_end(&brush);
    SDL_RenderFlush(renderer);
}

static uint32_t pixel(int x, int y) {
    return ((const uint32_t *)surface->pixels)[y * SIDE + x] & 0xFFFFFF;
}

/* In white pixels. */
static double ink_in_rows(int top, int bottom) {
    double sum = 0;
    for (int i = top * SIDE; i < bottom * SIDE; i++)
        sum += (pixel(i % SIDE, i / SIDE) & 0xFF) / 255.0;
    return sum;
}

static void smooth_shapes_cover_their_area(void **unused) {
    (void)unused;
    fh_draw_ellipse(begin(&drawn, 0, SIDE, SIDE), (fh_box){70.3, 20.7, -60, 30}, WHITE);
    paint(false);
    assert_near(ink_in_rows(0, SIDE), M_PI * 30 * 15, 1);
    assert_in_range(pixel(10, 35) & 0xFF, 100, 220);
    int grey = 0;
    for (int i = 0; i < SIDE * SIDE; i++) grey += pixel(i % SIDE, i / SIDE) % 0xFFFFFF != 0;
    assert_in_range(grey, 60, 145); /* the outline is 145 pixels long */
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
    for (int i = 0; i < SIDE * SIDE; i++)
        assert_in_range(pixel(i % SIDE, i / SIDE) & 0xFF, 0x7F, 0x81);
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

/* A hash of the pixels, which must not be blank. */
static uint64_t look_of(const char *string) {
    fh_draw_text(begin(&drawn, 0, SIDE, SIDE), 10, 10, 40, string, WHITE);
    paint(false);
    assert_true(ink_in_rows(0, SIDE) > 0);
    return hash_bytes(surface->pixels, sizeof(uint32_t) * SIDE * SIDE);
}

static void characters_have_glyphs(void **unused) {
    (void)unused;
    uint64_t missing = look_of("\xF4\x8F\xBF\xBD");
    for (unsigned code = '!'; code <= 0xFF; code = code == '~' ? 0xC0 : code + 1) {
        char plain[] = {(char)code, 0};
        char coded[] = {(char)(0xC0 | code >> 6), (char)(0x80 | (code & 0x3F)), 0};
        assert_int_not_equal(look_of(code < 0xC0 ? plain : coded), missing);
    }
    static const char *const others[] = {"←", "↑", "→", "↓", "Ж", "λ"};
    for (size_t i = 0; i < COUNT_OF(others); i++) assert_int_not_equal(look_of(others[i]), missing);
    assert_int_equal(look_of("a\xE2"), look_of("a\uFFFD"));
    assert_int_equal(brush.labels.count, 1);
    assert_near(painter_text_width(&brush, "é", 40), painter_text_width(&brush, "e", 40), 0);
}

static void text_is_as_wide_as_measured_and_has_its_color(void **unused) {
    (void)unused;
    fh_draw_text(begin(&drawn, 0, SIDE, SIDE), 10, 10, 40, "██", 0x00FF00FF);
    paint(false);
    int right = 10 + (int)painter_text_width(&brush, "██", 40);
    assert_int_equal(pixel(12, 30) & pixel(right - 2, 30), 0x00FF00);
    assert_int_equal(pixel(8, 30) | pixel(right + 2, 30), 0);
}

static void shapes_far_larger_than_the_view_are_clipped(void **unused) {
    (void)unused;
    fh_draw_triangle(begin(&drawn, 0, SIDE, SIDE), -1e6, -1e6, 1e6, 1e6, -1e6, 1e6, WHITE);
    paint(false);
    assert_int_equal(pixel(49, 51) & pixel(0, 99), 0xFFFFFF);
    assert_int_equal(pixel(51, 49) | pixel(99, 0), 0);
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(smooth_shapes_cover_their_area),
        cmocka_unit_test(parts_meet_without_seams),
        cmocka_unit_test(a_picture_is_letterboxed_and_may_grow_upward),
        cmocka_unit_test(text_is_upright_in_its_box),
        cmocka_unit_test(characters_have_glyphs),
        cmocka_unit_test(text_is_as_wide_as_measured_and_has_its_color),
        cmocka_unit_test(shapes_far_larger_than_the_view_are_clipped),
        cmocka_unit_test(wild_numbers_stay_in_the_frame),
    };
    return cmocka_run_group_tests(tests, open_renderer, close_renderer) +
           cmocka_run_group_tests(tests, open_supersampled, close_renderer);
}
