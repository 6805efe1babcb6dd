#include "base/random.h"
#include "project/forms.h"
#include "project/replay.h"
#include "support/scratch.h"
#include "support/test.h"

#define FIXTURE SOURCE_DIR "/tests/project/version-1.replay"
#define HEADER "foothold replay 1\ngame g\nlevel l\nseed 1\n"

static replay parsed(const char *bytes, size_t size) {
    replay read;
    struct error error;
    if (!replay_parse("f", bytes, size, &read, &error)) fail_msg("%s", error.message);
    return read;
}

static const char *formatted(const replay *recorded) {
    text content = {0};
    replay_format(recorded, &content);
    return scratch_keep(text_take(&content));
}

static const char *refusal(const char *bytes, size_t size) {
    replay read;
    struct error error;
    if (replay_parse("f", bytes, size, &read, &error))
        fail_msg("accepted:\n%.*s", (int)size, bytes);
    replay_free(&read);
    return scratch_keep(string_copy(error.message));
}

static void check_fixture(const text *saved) {
    replay read = parsed(saved->items, saved->count);
    assert_string_equal(read.game, "puff");
    assert_string_equal(read.target, "../foothold.ini");
    assert_string_equal(read.level, "levels/Café \"3\" \\ \t.tmx");
    assert_true(read.seed == UINT64_MAX);
    assert_int_equal(read.params.count, 3);
    assert_near(settings_find(&read.params, "DRAG")->value, 0.1, 0);
    assert_true(settings_find(&read.params, "ROOF")->value == -INFINITY);
    assert_int_equal(read.end, REPLAY_WON);
    assert_contains(formatted(&read), "inputs\n"
                                      "   12 right              @ 120.5 402\n"
                                      "    3 right jump         @ 137 365.2 room 2\n"
                                      "   20 -\n"
                                      "    1 \"wall grab\" \"-\"\n"
                                      "end won 36\n");
    replay_free(&read);
}

static void version_1_opens_however_it_was_saved(void **state) {
    (void)state;
    forms_each(scratch_read(FIXTURE), check_fixture);
}

static void a_typed_replay_is_read_as_it_was_meant(void **state) {
    (void)state;
    static const char typed[] = "Foothold  Replay 1\nSEED = 7 ; lucky\nLevel Bob's  café # two\n"
                                "GAME \u201Ca b\u201D\nparam 'FLY' = TRUE\nInputs\n"
                                "2\t'jump'\t@ 1.23456789 +2 ROOM 0\nEND Dead 2";
    replay read = parsed(typed, strlen(typed));
    assert_string_equal(formatted(&read),
                        "foothold replay 1\ngame \"a b\"\nlevel \"Bob's  café\"\nseed 7\n"
                        "param FLY 1\ninputs\n    2 jump               @ 1.234568 2\nend dead 2\n");
    replay_free(&read);
}

static void a_display_is_read_back_and_held_to_its_limits(void **state) {
    (void)state;
    static const char whole[] =
        HEADER "display 59.94 down_to 48 noise_ms 0.5 pause_ms 12 stall_ms "
               "500 back_ms 250 at 1.25 seed 7 was_hz 60 until 0.5\ninputs\nend playing 0\n";
    replay read = parsed(whole, strlen(whole));
    assert_near(read.display.stall_ms, 500, 0);
    assert_string_equal(formatted(&read), whole);
    replay_free(&read);
    static const char *const bad[][2] = {
        {HEADER "display 0\n", "f:5: the display's rate must be from 1 to 20000"},
        {HEADER "display nan\n", "must be from 1"},
        {HEADER "display 60 at -1\n", "at must be from 0"},
        {HEADER "display 60 at\n", "the line ends before at"},
        {HEADER "display 60 at 1 at 2\n", "given twice"},
        {HEADER "display 60 stal_ms 5\n", "stall_ms"},
        {HEADER "display 60 down_to 90\n", "down_to must be"},
    };
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_contains(refusal(bad[i][0], strlen(bad[i][0])), bad[i][1]);
}

/* Ends in `index`, unless that is 0, to keep names apart. */
static char *random_name(rng *random, uint32_t index) {
    static const char *const pieces[] = {"-",      "@",      "#", ";",   "=",    "\"",
                                         "'",      "\\",     " ", "\n",  "a",    "\u00A0",
                                         "\uFEFF", "\u201C", "é", "end", "room", "\r"};
    text name = {0};
    for (uint32_t left = rng_below(random, 4); left; left--) {
        if (rng_one_in(random, 4)) {
            text_printf(&name, "%c", (char)(1 + rng_below(random, 255)));
        } else {
            text_printf(&name, "%s", pieces[rng_below(random, COUNT_OF(pieces))]);
        }
    }
    if (index) text_printf(&name, "_%02u_", index);
    return text_take(&name);
}

static double random_number(rng *random) {
    static const double odd[] = {INFINITY, -INFINITY, NAN, -0.0, 0x1p-1074, 0x1.fffffffffffffp1023};
    if (rng_one_in(random, 4)) return odd[rng_below(random, COUNT_OF(odd))];
    double fraction = rng_unit(random) - 0.5;
    return ldexp(fraction, (int)rng_below(random, 140) - 70);
}

static replay_step random_step(rng *random, size_t button_count) {
    replay_step step = {.held = (uint32_t)(rng_next(random) & ((1ull << button_count) - 1))};
    step.ticks = rng_span(random, 1000000);
    step.placed = rng_one_in(random, 2);
    if (!step.placed) return step;
    step.x = replay_round(random_number(random));
    step.y = replay_round(random_number(random));
    step.room = rng_one_in(random, 2) ? 0 : (uint32_t)rng_next(random);
    return step;
}

static replay random_replay(rng *random) {
    replay made = {.seed = rng_next(random)};
    made.end = (replay_end)rng_below(random, REPLAY_HANG + 1);
    made.game = random_name(random, 0);
    made.target = random_name(random, 0);
    made.level = random_name(random, 0);
    for (uint32_t i = rng_below(random, 4); i--;) {
        const char *name = scratch_keep(random_name(random, i));
        settings_put(&made.params, name, random_number(random));
    }
    for (uint32_t i = rng_span(random, 32); i--;) LIST_PUSH(&made.buttons, random_name(random, i));
    for (uint32_t i = rng_below(random, 6); i--;)
        LIST_PUSH(&made.steps, random_step(random, made.buttons.count));
    return made;
}

static bool same(double a, double b) {
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

static void assert_same(const replay *a, const replay *b) {
    assert_string_equal(a->game, b->game);
    assert_string_equal(a->target, b->target);
    assert_string_equal(a->level, b->level);
    assert_true(a->seed == b->seed && a->end == b->end);
    assert_int_equal(a->params.count, b->params.count);
    for (size_t i = 0; i < a->params.count && i < b->params.count; i++) {
        assert_string_equal(a->params.items[i].name, b->params.items[i].name);
        assert_true(same(a->params.items[i].value, b->params.items[i].value));
    }
    assert_int_equal(a->steps.count, b->steps.count);
    for (size_t i = 0; i < a->steps.count && i < b->steps.count; i++) {
        const replay_step *s = &a->steps.items[i], *t = &b->steps.items[i];
        assert_true(s->held == t->held && s->ticks == t->ticks && s->placed == t->placed);
        assert_true(same(s->x, t->x) && same(s->y, t->y) && s->room == t->room);
    }
}

static void any_replay_reads_back_the_same(void **state) {
    (void)state;
    rng random = {1};
    for (int i = 0; i < 2000; i++) {
        replay made = random_replay(&random);
        const char *content = formatted(&made);
        assert_string_equal(content, scratch_keep(string_as_utf8(content)));
        replay read = parsed(content, strlen(content));
        struct error error;
        assert_true(replay_bind(&read, "f", &made.buttons, &error));
        assert_same(&made, &read);
        replay_free(&made);
        replay_free(&read);
    }
}

static void a_replay_that_is_cut_short_or_loses_a_line_is_refused(void **state) {
    (void)state;
    static const char whole[] = HEADER "inputs\n100 a @ 1 2\n1 -\n10 a b\nend won 111\n";
    for (size_t size = 0; size < strlen(whole) - 1; size++)
        assert_contains(refusal(whole, size), "f:");
    for (const char *line = whole; *line; line = strchr(line, '\n') + 1) {
        const char *rest =
            scratch_keep(string_format("%.*s%s", (int)(line - whole), whole, strchr(line, '\n')));
        assert_contains(refusal(rest, strlen(rest)), "f:");
    }
}

static void damage_is_named_with_its_line(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "f:1: is not a replay"},
        {"[game]", "f:1: is not a replay"},
        {"foothold replay 2\nnovelty", "f:1: replay version 2 needs a newer Foothold"},
        {HEADER "parma A 1", "f:5: unknown key \"parma\"; did you mean \"param\"?"},
        {HEADER "Seed 2", "f:5: there is already a \"seed\" line"},
        {HEADER "param A 1\nparam A 2", "f:6: parameter \"A\" is given twice"},
        {HEADER "param A 1,5", "f:5: the parameter's value: \"1,5\" has a decimal comma"},
        {HEADER "param A 1 500", "f:5: unexpected \"500\""},
        {HEADER "target \"a", "f:5: \"a has no closing quote"},
        {HEADER "target \"a\\x00\"", "f:5: unknown escape"},
        {HEADER "inputs\n0 a", "f:6: the number of ticks: \"0\" is not a whole number from 1"},
        {HEADER "inputs\n3", "f:6: expected buttons"},
        {HEADER "inputs\n3 - a", "f:6: unexpected \"a\""},
        {HEADER "inputs\n3 a @ 1", "f:6: the line ends before y"},
        {HEADER "inputs\n3 a\n", "f:6: the replay is cut short"},
        {HEADER "inputs\n<<<<<<< ours\n3 a", "f:6: has a merge conflict marker"},
        {HEADER "inputs\n3 a\nend won 4", "f:7: the total is 4 ticks, but the inputs add up to 3"},
        {HEADER "inputs\nend win 0", "f:6: unknown ending \"win\"; did you mean \"won\"?"},
        {HEADER "inputs\nend won 0\n3 a", "f:7: there is text after"},
        {HEADER "inputs\n1000000000 a\n1 b", "f:7: the inputs run for more than"},
        {HEADER "inputs\n1 a b c d e f g h i j k l m n o p q r s t u v w x y z A B C D E F G",
         "f:6: there are more than 32 buttons"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(refusal(cases[i][0], strlen(cases[i][0])), cases[i][1]);
    static const char padded[] = HEADER "inputs\nend won 0\n";
    assert_contains(refusal(padded, sizeof padded), "f:7: has a NUL byte");
    assert_contains(refusal("\xFF\xFEx\0y", 5), "f:1: looks like UTF-16LE");
}

static void buttons_are_matched_by_name(void **state) {
    (void)state;
    static const char content[] = HEADER "inputs\n2 Jump\n3 jump\n4 right jump\nend won 9";
    replay read = parsed(content, strlen(content));
    string_list buttons = {0};
    string_list_add(&buttons, "rihgt");
    string_list_add(&buttons, "jump");
    struct error error;
    assert_false(replay_bind(&read, "f", &buttons, &error));
    assert_string_equal(error.message, "f:8: unknown button \"right\"; did you mean \"rihgt\"?");
    assert_contains(formatted(&read), "2 Jump\n    3 jump\n");

    string_list_add(&buttons, "right");
    assert_true(replay_bind(&read, "f", &buttons, &error));
    inputs runs = {0};
    replay_inputs(&read, &runs);
    static const input_run expected[] = {{2, 5}, {6, 4}};
    assert_int_equal(runs.count, COUNT_OF(expected));
    assert_memory_equal(runs.items, expected, sizeof expected);
    LIST_FREE(&runs);
    string_list_free(&buttons);
    replay_free(&read);
}

static void only_a_replay_that_will_open_is_written(void **state) {
    (void)state;
    replay read;
    struct error error;
    const char *path = scratch_path("new/folder/a.replay");
    assert_true(replay_read(FIXTURE, &read, &error));
    const char *content = formatted(&read);
    assert_true(replay_write(path, &read, &error));
    LIST_PUSH(&read.steps, (replay_step){.ticks = REPLAY_MOST_TICKS});
    assert_false(replay_write(path, &read, &error));
    assert_contains(error.message, "the inputs run for more than");
    assert_string_equal(scratch_read(path), content);
    replay_free(&read);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_1_opens_however_it_was_saved),
        cmocka_unit_test(a_display_is_read_back_and_held_to_its_limits),
        cmocka_unit_test(a_typed_replay_is_read_as_it_was_meant),
        cmocka_unit_test(any_replay_reads_back_the_same),
        cmocka_unit_test(a_replay_that_is_cut_short_or_loses_a_line_is_refused),
        cmocka_unit_test(damage_is_named_with_its_line),
        cmocka_unit_test(buttons_are_matched_by_name),
        cmocka_unit_test(only_a_replay_that_will_open_is_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
