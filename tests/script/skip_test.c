/* Skipping the drawing of a JavaScript game. */
#include <string.h>

#include "base/text.h"
#include "support/cli.h"

/* A walk to the right, as far as WALL. Nearly all of a tick's work is in the function that the
 * first `%s` begins. The second is more for it to do in the level "late". What to skip is chosen in
 * the first level, so that comes as a surprise. */
#define GAME                                                                                       \
    "const WALL = 99, pen = document.getElementById('view').getContext('2d');\n"                   \
    "let x = 0, held = false, shown = 0, late = false, ready = true;\n"                            \
    "onkeydown = onkeyup = (e) => { held = e.type == 'keydown' };\n"                               \
    "function update() { if (!ready && x > 8) throw 0; if (held && x != WALL) x += 2 }\n"          \
    "const stage = { %s { for (let i = 0; i < 3000; i++); pen.fillRect(x, 0, 4, 4);\n"             \
    "                     if (late) { %s } } };\n"                                                 \
    "function renderAll() { if (x > 12) shown = x; stage.drawTiles() }\n"                          \
    "(function loop() { requestAnimationFrame(loop); update(); renderAll() })();\n"

#define ADAPTER                                                                                    \
    "foothold.game({buttons: {right: 'ArrowRight'}, levels: ['first', 'late'], key: () => [x],\n"  \
    "  tickHz: 10, start(level) { late = level == 'late' }, %s\n"                                  \
    "  observe: () => ({player: {x, y: 0, w: 4, h: 4}, status: shown > 20 ? 'won' : "              \
    "'playing'})});"

static const char *write_game(const char *head, const char *in_drawing, const char *in_adapter) {
    scratch_write("game/game.js", scratch_keep(string_format(GAME, head, in_drawing)));
    scratch_write("game/adapter.js", scratch_keep(string_format(ADAPTER, in_adapter)));
    return scratch_write("game/foothold.ini", "[game]\nscripts = game.js\nadapter = adapter.js\n"
                                              "[check]\nwait_seconds = 1\n");
}

/* Only a search that is to end at a wall needs many ticks. */
static const cli_run *check(const char *game, const char *checks, bool walled) {
    return FOOTHOLD("check", game, "--level", "late", "--only", checks, "--set",
                    walled ? "WALL=8" : "WALL=99", "--budget", walled ? "30k" : "1500");
}

static bool was_skipped(const json_t *result) {
    return strstr(scratch_keep(json_dumps(result, 0)), "drawing: skipped") != NULL;
}

/* The win hangs on renderAll, so only the function inside that may be skipped. */
static void idle_drawing_is_skipped(void **state) {
    (void)state;
    const char *game = write_game("drawTiles()", "", "");
    const cli_run *run = check(game, "reach,doctor", false);
    assert_false(was_skipped(assert_result(run, "reach", "late", "pass", "finished")));
    assert_true(was_skipped(assert_result(run, "doctor", "late", "pass", "deterministic")));
    run = check(game, "reach", true);
    assert_true(was_skipped(assert_result(run, "reach", "late", "fail", "impossible")));
}

static void functions_are_found_in_each_form(void **state) {
    (void)state;
    static const char *const heads[] = {"drawTiles:function t(a,b=1)", "drawTiles : (a) =>\n"};
    for (size_t i = 0; i < COUNT_OF(heads); i++) {
        const cli_run *run =
            FOOTHOLD("check", write_game(heads[i], "", ""), "--only", "reach", "--budget", "2");
        assert_true(was_skipped(assert_result(run, "reach", "late", "unknown", "budget")));
    }
}

static void an_adapter_can_forbid_it(void **state) {
    (void)state;
    const char *game = write_game("drawTiles()", "", "skipDrawing: false,");
    const cli_run *run = FOOTHOLD("check", game, "--only", "reach", "--budget", "2");
    assert_false(was_skipped(assert_result(run, "reach", "late", "unknown", "budget")));
}

static void a_clamp_in_the_renderer_is_no_false_green(void **state) {
    (void)state;
    const char *game = write_game("drawTiles()", "x = Math.min(x, 16)", "");
    /* With drawing, a proof would be slow. */
    const cli_run *run =
        FOOTHOLD("check", game, "--level", "late", "--only", "reach", "--budget", "500");
    const json_t *result = assert_result(run, "reach", "late", "unknown", "budget");
    assert_false(was_skipped(result));
    assert_in_range(json_number(json_object_get(result, "at"), "x"), 16, 20);
}

static void a_push_in_the_renderer_is_no_false_alarm(void **state) {
    (void)state;
    const char *game = write_game("drawTiles()", "if (x == WALL) x += 2", "");
    const cli_run *run = check(game, "reach,doctor", true);
    assert_result(run, "reach", "late", "pass", "finished");
    assert_result(run, "doctor", "late", "pass", "draw");
    assert_contains(run->out, "warning: drawing changes the game");
}

static void a_crash_in_drawing_is_found(void **state) {
    (void)state;
    const char *game = write_game("drawTiles()", "if (x > 8) null.sprite", "");
    assert_result(check(game, "reach", false), "reach", "late", "fail", "crash");
}

static void a_crash_that_comes_of_skipping_is_not(void **state) {
    (void)state;
    const char *game = write_game("drawTiles()", "ready = true",
                                  "start(level) { ready = !(late = level == 'late') },");
    assert_result(check(game, "reach", false), "reach", "late", "pass", "finished");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(idle_drawing_is_skipped),
        cmocka_unit_test(functions_are_found_in_each_form),
        cmocka_unit_test(an_adapter_can_forbid_it),
        cmocka_unit_test(a_clamp_in_the_renderer_is_no_false_green),
        cmocka_unit_test(a_push_in_the_renderer_is_no_false_alarm),
        cmocka_unit_test(a_crash_in_drawing_is_found),
        cmocka_unit_test(a_crash_that_comes_of_skipping_is_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
