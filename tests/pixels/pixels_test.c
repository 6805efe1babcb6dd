/* Browser games that read pixels. tests/agreement compares the pixels themselves with Chromium's.
 */
#include <stdio.h>
#include <string.h>

#include "support/cli.h"

/* A corridor of 8 by 1 white pixels, and the same with a black one in it. */
#define PNG "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAgAAAAB"
#define OPEN PNG "CAIAAABsYngUAAAADElEQVR4nGP4jwMAACr8F+m4/jooAAAAAElFTkSuQmCC"
#define WALLED PNG "CAIAAABsYngUAAAAEElEQVR4nGP4jwoYGBggDAATFBTsQ1gw6gAAAABJRU5ErkJggg=="

/* More drawing than is kept of a canvas in the page. */
#define GO_IDLE "document.body.append(map.canvas); map.putImageData(large, 0, 0);"

/* The hero walks while the pixel ahead is white. `draw` runs as the hero takes the second step. */
static const cli_run *check(const char *image, const char *draw) {
    char script[2048];
    snprintf(script, sizeof script,
             "const level = new Image(); level.src = '%s';\n"
             "const canvas = () => new OffscreenCanvas(8, 40).getContext('2d');\n"
             "const large = new ImageData(1024, 512); let x = 0, map;\n"
             "function step() {\n"
             "  if (x == 1) { map = canvas(); map.drawImage(level, 0, 0); %s }\n"
             "  if (!map || map.getImageData(x + 1, 0, 1, 1).data[0] == 255) x++;\n"
             "}\n",
             image, draw);
    scratch_write("game/main.js", script);
    scratch_write("game/adapter.js",
                  "foothold.game({buttons: {right: 'ArrowRight'}, key: () => [x],\n"
                  "  tick(held) { if (held.right) step() },\n"
                  "  observe: () => ({status: x == 7 ? 'won' : 'playing',\n"
                  "                   player: {x, y: 0, w: 1, h: 1}})});");
    const char *config = scratch_write("game/foothold.ini", "[game]\nscripts = main.js\n"
                                                            "adapter = adapter.js\n[check]\n"
                                                            "wait_seconds = 1\n");
    return FOOTHOLD("check", config, "--only", "reach", "--jobs", "1", "--budget", "20k");
}

static void a_level_is_read_from_a_png(void **state) {
    (void)state;
    const cli_run *run =
        check(OPEN, "map.fillText('elsewhere', 0, 39); map.getImageData(0, 0, 8, 40)");
    assert_result(run, "reach", "game", "pass", "finished");
    assert_null(strstr(run->out, "sandbox:"));
    run = check(WALLED, "");
    assert_result(run, "reach", "game", "fail", "impossible");
    assert_null(strstr(run->out, "sandbox:"));
}

static void guessed_pixels_are_listed_even_in_a_pass(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"map.fillText('#', 4, 4)", "sandbox: the game read pixels of text"},
        {"const c = canvas(); c.fillText('#', 4, 4); c.drawImage(level, 0, 0, 1, 1, 1, 0, 6, 1);"
         "map.putImageData(c.getImageData(0, 0, 7, 1), 0, 0)",
         "sandbox: the game read pixels of text"},
        {"const c = canvas(); c.drawImage(level, 0, 0, 16, 2); map.drawImage(c.canvas, 0, 0)",
         "sandbox: the game read pixels of a smoothed"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const cli_run *run = check(OPEN, cases[i][0]);
        assert_result(run, "reach", "game", "pass", "finished");
        assert_contains(run->out, cases[i][1]);
        assert_contains(scratch_read(cli_file(run, "results.json")), cases[i][1]);
        assert_contains(scratch_read(cli_file(run, "report.html")), cases[i][1]);
    }
}

static void a_failure_on_drawing_that_was_not_kept_says_so(void **state) {
    (void)state;
    const cli_run *run = check(OPEN, GO_IDLE "x++");
    assert_result(run, "reach", "game", "fail", "impossible");
    assert_contains(run->out, "sandbox: the game read pixels of a canvas whose drawing had not");
}

static void an_idle_canvas_still_throws(void **state) {
    (void)state;
    const cli_run *run =
        check(OPEN, GO_IDLE
              "map.arc(0, 0, 0.5, 0, 1); map.drawImage(level, 0, 0); map.fill('evenodd');"
              "const names = [() => map.drawImage(null, 0, 0), () => map.drawImage(level, 0, 0, 1),"
              "  () => map.drawImage(new OffscreenCanvas(0, 1), 0, 0), () => map.fillRect(0, 0),"
              "  () => map.stroke(1), () => map.ellipse(0, 0, 1, -1, 0, 0, 1),"
              "  () => map.roundRect(0, 0, 1, 1, [-1])]"
              "  .map((call) => { try { call() } catch (error) { return error.name[0] } });"
              "if (names.join('') == 'TTITTIR') map.arc(0, 0, -0.5, 0, 1);");
    assert_result(run, "reach", "game", "fail", "crash");
    assert_contains(run->out, "IndexSizeError: arc was given the radius -0.5");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_level_is_read_from_a_png), cmocka_unit_test(an_idle_canvas_still_throws),
        cmocka_unit_test(guessed_pixels_are_listed_even_in_a_pass),
        cmocka_unit_test(a_failure_on_drawing_that_was_not_kept_says_so)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
