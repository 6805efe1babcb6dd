/* JavaScript games. */
#include <string.h>
#include <unistd.h>

#include "session/session.h"
#include "support/cli.h"

/* A walk to the right, over a pit. Line 9 calls whatever a test has put in window.onStep. */
#define HOP                                                                                        \
    "(function () {\n"                                                                             \
    "  const JUMP = 2 * 3, TUNING = {speed: 2, fall: {gravity: 1}}, HALF = JUMP / 2;\n"            \
    "  let x = 0, y = 0, vy = 0, keys = {}, pit = 16; class Goal { static X = 60 }\n"              \
    "  onkeydown = onkeyup = (e) => { keys[e.code] = e.type == 'keydown' };\n"                     \
    "  window.update = function () {\n"                                                            \
    "    if (keys.ArrowRight) x += TUNING.speed;\n"                                                \
    "    if (keys.Space && y == 0 && vy == 0) vy = -JUMP;\n"                                       \
    "    y += vy += TUNING.fall.gravity; if (y > 0 && (x < 20 || x > 20 + pit)) y = vy = 0;\n"     \
    "    window.onStep?.(x);\n"                                                                    \
    "  };\n"                                                                                       \
    "})();\n"

#define EVERY_FRAME "(function loop() { requestAnimationFrame(loop); update() })();"

#define ADAPTER(more)                                                                              \
    "foothold.game({buttons: {right: 'ArrowRight', jump: 'Space'}, key: () => [x, y, vy],\n"       \
    "  observe: () => ({status: y > 0 ? 'dead' : x >= Goal.X ? 'won' : 'playing',\n"               \
    "                   player: {x, y, w: 4, h: 4}, ticks: window.count}), " more "});"

static const char *write_game(const char *main_script, const char *adapter) {
    scratch_write("game/hop.js", HOP);
    scratch_write("game/main.js", main_script);
    scratch_write("game/adapter.js", adapter);
    return scratch_write("game/foothold.ini", "[game]\nscripts = hop.js, main.js\n"
                                              "adapter = adapter.js\n[check]\n"
                                              "hang_seconds = 1\nwait_seconds = 1\n");
}

static const cli_run *reach(const char *main_script, const char *adapter) {
    return FOOTHOLD("check", write_game(main_script, adapter), "--only", "reach");
}

#ifdef HAS_ENGINE

static void open_game(const char *target, struct session *session) {
    struct error error;
    if (!session_open_game(&(session_options){.target = target}, session, &error))
        fail_msg("%s", error.message);
}

static const char *run_job(const char *target, worker_job *job) {
    struct session session;
    open_game(target, &session);
    launch wanted = session_launch(&session, "game");
    worker_report report;
    worker_run(&wanted, job, NULL, &report);
    if (report.end != WORKER_DONE) fail_msg("%s", report.cause);
    const char *reply = scratch_keep(text_take(&report.reply));
    worker_report_free(&report);
    session_free(&session);
    return reply;
}

static void the_sandbox_behaves_as_a_browser(void **state) {
    (void)state;
    const cli_run *run = FOOTHOLD("check", (SOURCE_DIR "/tests/script/site"), "--only", "reach");
    assert_status(run, 0);
    assert_contains(run->out, "7 passed");
}

static void webgl_and_svg_answer_as_engines_need(void **state) {
    (void)state;
    const cli_run *run =
        FOOTHOLD("check", (SOURCE_DIR "/tests/script/graphics"), "--only", "reach");
    assert_status(run, 0);
    assert_contains(run->out, "6 passed");
}

static void constants_are_overridden_in_memory(void **state) {
    (void)state;
    const char *game = write_game(EVERY_FRAME, ADAPTER(""));
    assert_result(FOOTHOLD("check", game, "--only", "reach"), "reach", "game", "pass", "finished");
    static const char *const faults[] = {"JUMP=3", "TUNING.fall.gravity=3", "pit=40"};
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        assert_result(FOOTHOLD("check", game, "--only", "reach", "--set", faults[i], "--set",
                               "Goal.X=70", "--budget", "100k"),
                      "reach", "game", "fail", "impossible");
    assert_refused(FOOTHOLD("check", game, "--set", "HALF=1"), "unknown parameter");
    assert_refused(FOOTHOLD("check", game, "--set", "vy=1"), "unknown parameter");
    assert_string_equal(scratch_read(scratch_path("game/hop.js")), HOP);
}

/* Each script declares `speed` as a parameter, in or after syntax that only a parser can follow. */
static void constants_are_found_in_any_syntax(void **state) {
    (void)state;
    static const char *const scripts[] = {
        "let speed = 3; class Bat { speed = 1; static { let wings; } }",
        "let speed = 3; const f = (a) => a ** 2 * 3 + a ** 2, g = 2 ** 2 + 1;",
        "let n = {} / 2; let speed = 3; n = n / 2;",
        "async function f(a) { for await (const b of a) /[{`]/.test(b) }\nlet speed = 3;",
        "const tag = () => 0, text = tag`\\u{${`}${{a: '`'}.a}`}`, speed = 3;",
        "let speed = 3; function f({speed: s = 1}, ...[t]) { return /[\\p{L}--[a]]/v }",
        "let caf\u00e9 = 'x', \\u0061b = 'y' /* a */ // b\r\n\t,\u00a0speed = 3;",
        "let speed = 3; const f = (a = {}) => class { speed = 2 };",
        ("import data from './data.json' with {type: 'json'}; export let speed = 3;"
         "const later = () => import('./data.json', {with: {type: 'json'}});")};
    scratch_write("game/data.json", "{}");
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        const char *game = write_game(scripts[i], ADAPTER(""));
        assert_refused(FOOTHOLD("check", game, "--set", "speeed=1"), "did you mean \"speed\"");
    }
}

static void long_chains_hide_no_constant(void **state) {
    (void)state;
    static const char *const chains[][2] = {{"const words = ''", " + 'a'"},
                                            {"if (!window);", " else if (!window);"}};
    static const int lengths[] = {10000, 1500};
    for (size_t i = 0; i < COUNT_OF(chains); i++) {
        text script = {0};
        text_printf(&script, "%s", chains[i][0]);
        for (int link = 0; link < lengths[i]; link++) text_printf(&script, "%s", chains[i][1]);
        text_printf(&script, "; const speed = 3;");
        const char *game = write_game(scratch_keep(text_take(&script)), ADAPTER(""));
        assert_refused(FOOTHOLD("check", game, "--set", "speeed=1"), "did you mean \"speed\"");
    }
}

static void a_variable_that_changes_is_no_constant(void **state) {
    (void)state;
    static const char *const scripts[] = {
        "let speed = 3; [speed] = [4];", "let speed = 3; ({a: speed} = {a: 4});",
        "let speed = 3; for (speed of [4]);", "let speed = 3; (speed)++;"};
    for (size_t i = 0; i < COUNT_OF(scripts); i++)
        assert_refused(FOOTHOLD("check", write_game(scripts[i], ADAPTER("")), "--set", "speed=1"),
                       "unknown parameter");
}

static void the_build_follows_the_scripts(void **state) {
    (void)state;
    static const char *const scripts[] = {"// one", "// two", "// one"};
    uint64_t builds[COUNT_OF(scripts)];
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        struct session session;
        open_game(write_game(scripts[i], ADAPTER("")), &session);
        builds[i] = session.game.build;
        session_free(&session);
    }
    assert_true(builds[0] != builds[1] && builds[0] == builds[2]);
}

static void count_uneven_ticks(struct target *target, const void *context) {
    (void)context;
    uint64_t before = target_step(target, 0)->ticks, uneven = 0;
    for (int tick = 0; tick < 7200; tick++) {
        uint64_t now = target_step(target, 0)->ticks;
        uneven += now != before + 1;
        before = now;
    }
    text reply = {0};
    text_printf(&reply, "%d uneven", (int)uneven);
    worker_reply(&reply);
}

static void each_kind_of_loop_updates_once_a_tick(void **state) {
    (void)state;
    static const char *const loops[] = {
        "let last, sum = 0; requestAnimationFrame(function f(t) { sum += (t - (last ?? t)) / 1000;"
        "last = t; for (; sum > 1 / 60; sum -= 1 / 60) count++; requestAnimationFrame(f) })",
        "let last = Date.now(), sum = 0; (function f() { sum += Date.now() - last; last = "
        "Date.now();"
        "for (; sum >= 1000 / 60; sum -= 1000 / 60) count++; requestAnimationFrame(f) })()",
        "let last = 0; (function f(t) { requestAnimationFrame(f);"
        "if (t - last >= 1000 / 60) { last = t; count++ } })(0)",
        "setInterval(() => count++, 1000 / 60)", "(function f() { count++; setTimeout(f, 16) })()"};
    for (size_t i = 0; i < COUNT_OF(loops); i++) {
        const char *script = scratch_keep(string_format("var count = 0; %s", loops[i]));
        assert_string_equal(run_job(write_game(script, ADAPTER("")), count_uneven_ticks),
                            "0 uneven");
    }
}

/* A second at 120 Hz, in which `right` goes down halfway. */
static void show_frames(struct target *target, const void *context) {
    (void)context;
    const fh_event press = {.time = 10.499, .button = 0, .down = true, .value = 1};
    for (int i = 0; i <= 120; i++)
        target_frame(target, &(fh_frame){10 + i / 120.0, &press, i == 60});
    text reply = {0};
    text_printf(&reply, "x is %g", target_observe(target)->player.x);
    worker_reply(&reply);
}

static void frames_run_callbacks_and_timers_at_their_own_rates(void **state) {
    (void)state;
    assert_string_equal(run_job(write_game(EVERY_FRAME, ADAPTER("")), show_frames), "x is 122");
    assert_string_equal(run_job(write_game("setInterval(update, 30)", ADAPTER("")), show_frames),
                        "x is 34");
}

static void replay_a_branch(struct target *target, const void *context) {
    (void)context;
    snapshot *start = target_save(target);
    uint64_t sums[2];
    for (int run = 0; run < 2; run++) {
        target_restore(target, start);
        for (int tick = 0; tick < 3000; tick++) sums[run] = target_step(target, 0)->ticks;
    }
    text reply = {0};
    text_printf(&reply, "%s, %s", sums[0] && sums[0] == sums[1] ? "same" : "different",
                target_heap(target).live < 8 << 20 ? "small" : "large");
    worker_reply(&reply);
}

static void randomness_and_garbage_are_in_the_snapshot(void **state) {
    (void)state;
    const char *game =
        write_game("var count = 0; onStep = () => { count += Math.floor(Math.random() * 1e6);"
                   "const cycle = new Array(500).fill(0); cycle[0] = cycle };" EVERY_FRAME,
                   ADAPTER(""));
    assert_string_equal(run_job(game, replay_a_branch), "same, small");
}

static void weigh_garbage(struct target *target, const void *context) {
    (void)context;
    for (int tick = 0; tick < 5; tick++) target_step(target, 0);
    size_t least = SIZE_MAX, most = 0;
    for (int tick = 0; tick < 200; tick++) {
        target_step(target, 0);
        size_t live = target_heap(target).live;
        if (live < least) least = live;
        if (live > most) most = live;
    }
    text reply = {0};
    text_printf(&reply, "%s", most - least < 16 << 10 ? "steady" : "growing");
    worker_reply(&reply);
}

static const char *heap_when_rebuilding(const char *extra) {
    const char *script = scratch_keep(string_format(
        "onStep = () => { document.body.innerHTML = '';"
        "const layer = document.body.appendChild(document.createElement('div'));"
        "for (let i = 0; i < 10; i++) { const one = document.createElement('p');"
        "one.style.left = i + 'px'; one.classList.add('a'); one.append('b'); layer.append(one) }"
        "%s };" EVERY_FRAME,
        extra));
    return run_job(write_game(script, ADAPTER("")), weigh_garbage);
}

static void removed_elements_are_freed_at_once(void **state) {
    (void)state;
    assert_string_equal(heap_when_rebuilding(""), "steady");
    assert_string_equal(heap_when_rebuilding("layer.firstChild.self = layer"), "growing");
}

static void count_after_three_ticks(struct target *target, const void *context) {
    (void)context;
    for (int i = 0; i < 3; i++) target_step(target, 0);
    text reply = {0};
    text_printf(&reply, "%.0f", (double)target_observe(target)->ticks);
    worker_reply(&reply);
}

static const char *random_sum_with(const char *drawing) {
    const char *script = scratch_keep(
        string_format("var count = 0, pen = document.getElementById('c').getContext('2d');"
                      "(function loop() { requestAnimationFrame(loop); update();"
                      "count += Math.floor(Math.random() * 1e6); %s })();",
                      drawing));
    return run_job(write_game(script, ADAPTER("")), count_after_three_ticks);
}

static void drawing_has_its_own_random_numbers(void **state) {
    (void)state;
    const char *plain = random_sum_with("");
    assert_string_equal(random_sum_with("pen.clearRect(0, 0, 9, 9); Math.random()"), plain);
    assert_string_equal(random_sum_with("pen.save(); Math.random(); pen.restore()"), plain);
    assert_string_not_equal(random_sum_with("Math.random()"), plain);
}

typedef struct listing {
    fh_canvas canvas;
    text lines;
} listing;

static void list_shape(fh_canvas *canvas, const fh_shape *shape) {
    const double *at = shape->numbers;
    text_printf(&((listing *)canvas)->lines, "%d %08x %g %g %g %g %s\n", (int)shape->kind,
                shape->color, at[0], at[1], at[2], at[3], shape->text ? shape->text : "-");
}

static void list_picture(struct target *target, const void *context) {
    (void)context;
    listing drawn = {{list_shape, false}, {0}};
    uint64_t before = target_step(target, 0)->ticks;
    if (target_draw(target, &drawn.canvas)->ticks != before) text_printf(&drawn.lines, "it moved");
    worker_reply(&drawn.lines);
}

static void the_canvas_becomes_shapes_in_the_world(void **state) {
    (void)state;
    const char *game = write_game(
        "var count = 0; const c = document.getElementById('any').getContext('2d');"
        "const sheet = new OffscreenCanvas(8, 8); sheet.getContext('2d').fillRect(4, 0, 2, 2);"
        "onStep = () => { count++; c.clearRect(0, 0, 300, 150);"
        "c.save(); c.translate(10, 20); c.scale(2, 2); c.fillStyle = '#f00'; c.fillRect(1, 1, 3, "
        "4);"
        "c.restore(); c.beginPath(); c.arc(50, 50, 5, 0, 7); c.fill();"
        "c.drawImage(sheet, 4, 0, 4, 4, 30, 30, 8, 8);"
        "c.fillStyle = 'rgba(0, 0, 255, 0.2)'; c.fillText('hi', 0, 8) };" EVERY_FRAME,
        ADAPTER("camera: () => ({x: 100, y: 0, w: 300, h: 150})"));
    assert_string_equal(run_job(game, list_picture), "0 ffffffff 100 0 300 150 -\n"
                                                     "1 ff0000ff 112 22 6 8 -\n"
                                                     "2 0000ff33 145 45 10 10 -\n"
                                                     "1 000000ff 130 30 4 4 -\n"
                                                     "4 0000ff33 100 0 10 0 hi\n");
}

static const cli_run *reach_with_fault(const char *fault) {
    char *script = string_format("onStep = (x) => { if (x > 10) {\n%s } };\n" EVERY_FRAME, fault);
    return reach(scratch_keep(script), ADAPTER(""));
}

static void faults_are_findings(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"null.x", "crash", "main.js:2"},
        {"speeed++", "crash", "speeed"},
        {"(async () => { throw new Error('late') })()", "crash", "Error: late"},
        {"(function deeper() { deeper(); deeper() })()", "crash", "stack overflow"},
        {"for (;;);", "hang", "did not return"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const cli_run *run = reach_with_fault(cases[i][0]);
        assert_result(run, "reach", "game", "fail", cases[i][1]);
        assert_contains(run->out, cases[i][2]);
    }
    assert_status(reach_with_fault("Promise.reject(1).catch(() => {})"), 0);
}

static void recursion_that_a_browser_may_not_survive_is_listed(void **state) {
    (void)state;
    for (int depth = 3000; depth <= 12000; depth *= 4) {
        const char *script =
            FORMAT("(function fill(n) { if (n) fill(n - 1) })(%d);" EVERY_FRAME, depth);
        const cli_run *run =
            FOOTHOLD("check", write_game(script, ADAPTER("")), "--only", "reach", "--verbose");
        assert_status(run, 0);
        assert_int_equal(strstr(run->out, "may overflow a browser's stack") != NULL, depth > 5000);
    }
}

static const cli_run *soak_with(const char *statement) {
    const char *script = FORMAT("const art = new ArrayBuffer(40e6), kept = [];\n"
                                "let steps = 0, last = 0, owed = 0;\n"
                                "onStep = () => { if (++steps %% 8) return;\n"
                                "  const knot = {}; knot.self = knot; %s };\n"
                                "requestAnimationFrame(function loop(now) {\n"
                                "  requestAnimationFrame(loop);\n"
                                "  owed += Math.max(0, Math.min(now - (last || now), 100));\n"
                                "  for (last = now; owed > 16; owed -= 1000 / 60) update() });",
                                statement);
    return FOOTHOLD("check", write_game(script, ADAPTER("")), "--only", "displays");
}

static void garbage_in_a_large_heap_is_no_leak(void **state) {
    (void)state;
    skip_when_brief();
    assert_status(soak_with(""), 0);
    assert_result(soak_with("kept.push(knot)"), "displays", "game", "fail", "leak");
}

static void what_the_sandbox_lacks_is_named(void **state) {
    (void)state;
    scratch_write("outside.txt", "not the game's");
    write_game("", "");
    assert_int_equal(symlink("../outside.txt", scratch_path("game/link.txt")), 0);
    static const char *const cases[][2] = {
        {"new SharedWorker('a.js')", "uses SharedWorker, which the sandbox lacks"},
        {"const view = window; ({}) instanceof view.HTMLSlotElement", "uses HTMLSlotElement"},
        {"document.querySelector(':invalid')", "the selector \":invalid\""},
        {"new window.EventSource('a')", "uses EventSource, which the sandbox lacks"},
        {"document.querySelector('canvas').getContext('2d').isPointInStroke(0, 0)",
         "CanvasRenderingContext2D.isPointInStroke"},
        {"new OffscreenCanvas(1, 1).getContext('webgpu').configure()", "getContext(\"webgpu\")"},
        {"fetch('https://example.invalid/a')", "has no network"},
        {"fetch('a', {method: 'POST'})", "only reads files"},
        {"fetch('link.txt')", "outside the project's folder"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(reach(cases[i][0], ADAPTER("")), cases[i][1]);
}

static void a_refusal_shows_its_stack_in_lines(void **state) {
    (void)state;
    const cli_run *run = reach_with_fault("new WebSocket('a')");
    assert_contains(run->out, "which the sandbox lacks\n");
    assert_contains(run->out, "main.js:2");
    assert_null(strstr(run->err, "\\x0A"));
}

static void a_wrong_adapter_is_explained(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "adapter.js: it never calls foothold.game"},
        {"\nfoothold.game({", "adapter.js:"},
        {ADAPTER("tickrate: 30"), "has no field \"tickrate\""},
        {ADAPTER("buttons: {left: 'a'}"), "buttons.left: \"a\" is not a KeyboardEvent.code; did "
                                          "you mean \"KeyA\"?"},
        {ADAPTER("observe: () => ({status: 'alive'})"), "observe().status is \"alive\""},
        {ADAPTER("observe: () => ({status: 'playing', player: {x, y, width: 1}})"),
         "observe().player.w is undefined"},
        {"pit;" ADAPTER(""), "declared at each of hop.js:3, main.js:1"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(reach("(() => { let pit })();" EVERY_FRAME, cases[i][0]), cases[i][1]);
}

static void an_error_is_put_down_to_the_script_that_threw_it(void **state) {
    (void)state;
    static const char game[] = "function fall() { null.x } function dig() { dig() }"
                               "(() => { return; let late })();" EVERY_FRAME;
    static const char *const slips[] = {ADAPTER("\nobserve: () => plyer"),
                                        ADAPTER("\nobserve: () => late"),
                                        ADAPTER("\nstart() { foothold.stpe() }"),
                                        ADAPTER("\nasync start() { await 0; null.x }"),
                                        ADAPTER("\nobserve: () => JSON.parse('')"),
                                        ADAPTER("\nstart() { onStep = (x) => x > 10 && null.x }")};
    for (size_t i = 0; i < COUNT_OF(slips); i++)
        assert_refused(reach(game, slips[i]), "adapter.js:4: ");
    static const char *const faults[] = {
        ADAPTER("start() { onStep = (x) => x > 10 && fall() }"),
        ADAPTER("start() { onStep = (x) => { if (x > 10) throw new Error('far') } }"),
        ADAPTER("start() { setTimeout(JSON.parse, 0, ''); foothold.step() }"),
        ADAPTER("start() { const real = dig; dig = () => real(); dig() }"),
        ADAPTER("start() { const real = dig; dig = () => real(); real() }")};
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        assert_result(reach(game, faults[i]), "reach", "game", "fail", "crash");
}

#else

static void a_build_without_the_engine_says_why(void **state) {
    (void)state;
    assert_refused(reach(EVERY_FRAME, ADAPTER("")),
                   agent_exists ? "needs QuickJS" : "AddressSanitizer");
}

#endif

int main(void) {
    const struct CMUnitTest tests[] = {
#ifdef HAS_ENGINE
        cmocka_unit_test(the_sandbox_behaves_as_a_browser),
        cmocka_unit_test(webgl_and_svg_answer_as_engines_need),
        cmocka_unit_test(constants_are_overridden_in_memory),
        cmocka_unit_test(constants_are_found_in_any_syntax),
        cmocka_unit_test(long_chains_hide_no_constant),
        cmocka_unit_test(a_variable_that_changes_is_no_constant),
        cmocka_unit_test(the_build_follows_the_scripts),
        cmocka_unit_test(each_kind_of_loop_updates_once_a_tick),
        cmocka_unit_test(frames_run_callbacks_and_timers_at_their_own_rates),
        cmocka_unit_test(randomness_and_garbage_are_in_the_snapshot),
        cmocka_unit_test(removed_elements_are_freed_at_once),
        cmocka_unit_test(garbage_in_a_large_heap_is_no_leak),
        cmocka_unit_test(drawing_has_its_own_random_numbers),
        cmocka_unit_test(the_canvas_becomes_shapes_in_the_world),
        cmocka_unit_test(faults_are_findings),
        cmocka_unit_test(what_the_sandbox_lacks_is_named),
        cmocka_unit_test(a_refusal_shows_its_stack_in_lines),
        cmocka_unit_test(a_wrong_adapter_is_explained),
        cmocka_unit_test(an_error_is_put_down_to_the_script_that_threw_it),
        cmocka_unit_test(recursion_that_a_browser_may_not_survive_is_listed),
#else
        cmocka_unit_test(a_build_without_the_engine_says_why),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
