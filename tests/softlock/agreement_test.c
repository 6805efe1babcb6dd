/* Holds `softlock` and the bounds rule against a plain exhaustive search, on the random levels of
 * search/grid.c. `test_softlock_agreement N` tries N times as many. */
#include "base/text.h"
#include "plain.h"
#include "planted.h"

static unsigned multiple = 1;

typedef struct truth {
    bool finishable, leaves_bounds;
    plain_graph graph;
    bool *can_end; /* by state */
    size_t trapped;
} truth;

static truth truth_of(const char *level) {
    static const uint32_t masks[] = {0, 1, 2, 4, 5, 6};
    truth known = {.graph = plain_search(foothold_game(), level, masks, COUNT_OF(masks))};
    const plain_graph *graph = &known.graph;
    known.finishable = graph->finishable;
    known.can_end = memory_new(graph->states.count, sizeof *known.can_end);
    known.trapped = graph->states.count;
    for (size_t before = 0; before != known.trapped;) {
        before = known.trapped;
        for (size_t i = graph->states.count; i--;) {
            const plain_state *state = &graph->states.items[i];
            const fh_box *player = &state->view.player, *bounds = &state->view.bounds;
            bool ends = state->view.status != FH_PLAYING;
            known.leaves_bounds |= !ends && player->y < bounds->y;
            for (size_t edge = 0; edge < state->edge_count && !known.can_end[i]; edge++)
                ends |= known.can_end[graph->edges.items[state->first_edge + edge]];
            known.trapped -= ends && !known.can_end[i];
            known.can_end[i] |= ends;
        }
    }
    return known;
}

static bool is_trapped_at(const truth *known, const json_t *at) {
    for (size_t i = 0; i < known->graph.states.count; i++) {
        const fh_box *player = &known->graph.states.items[i].view.player;
        if (!known->can_end[i] && player->x == json_number(at, "x") &&
            player->y == json_number(at, "y"))
            return true;
    }
    return false;
}

static bool agrees(const cli_run *run, const char *check, const char *level, const char *expected) {
    const char *got = json_text(cli_result(run, check, level), "outcome");
    if (strcmp(got, expected) != 0)
        print_error("%s on %s should be %s, not %s\n", check, level, expected, got);
    return strcmp(got, expected) == 0;
}

static void cage_the_levels(void) {
    for (const fh_param *param = foothold_game()->params; param->name; param++)
        if (strcmp(param->name, "CAGED") == 0) *(bool *)param->address = true;
}

static const char *level_name(const char *series, unsigned number) {
    return scratch_keep(string_format("%s-%u", series, number));
}

static void compare(const char *series, unsigned count, bool hidden) {
    count = count * multiple / (run_is_brief() ? 10 : 1);
    text levels = {0};
    for (unsigned i = 0; i < count; i++) text_printf(&levels, "%s,", level_name(series, i));
    const char *target =
        planted_project(BUILD_DIR "/tests/search/grid.so", scratch_keep(text_take(&levels)),
                        hidden ? "[check]\nbudget = 1M\nwait_seconds = 2"
                               : "[check]\nbudget = 6M\nwait_seconds = 2");
    const char *counts = hidden ? "COUNTS_TICKS=true" : "COUNTS_TICKS=false";
    const char *hides = hidden ? "HIDES_KEY=true" : "HIDES_KEY=false";
    cage_the_levels();
    const cli_run *both = FOOTHOLD("check", target, "--only", "rules,softlock", "--set",
                                   "CAGED=true", "--set", counts, "--set", hides);
    unsigned traps = 0, escapes = 0, disagreements = 0;
    for (unsigned i = 0; i < count; i++) {
        const char *level = level_name(series, i);
        truth known = truth_of(level);
        bool trapped = known.finishable && known.trapped;
        traps += trapped;
        escapes += known.leaves_bounds;
        disagreements += !agrees(both, "rules", level, known.leaves_bounds ? "fail" : "pass");
        /* Together, the two leave a trap beyond the bounds to `rules`. */
        const cli_run *run = both;
        if (trapped && known.leaves_bounds &&
            strcmp(json_text(cli_result(both, "softlock", level), "outcome"), "pass") == 0)
            run = FOOTHOLD("check", target, "--only", "softlock", "--level", level, "--set",
                           "CAGED=true", "--set", counts, "--set", hides);
        const json_t *found = cli_result(run, "softlock", level);
        /* With no reach beside it, softlock itself fails a level that cannot be finished. */
        disagreements +=
            !agrees(run, "softlock", level, trapped || !known.finishable ? "fail" : "pass");
        bool says_trapped = strcmp(json_text(found, "kind"), "trapped") == 0;
        disagreements += says_trapped != trapped;
        if (says_trapped) assert_true(is_trapped_at(&known, json_object_get(found, "at")));
        free(known.can_end);
        plain_free(&known.graph);
    }
    print_message("of %u levels, %u have a trap and %u a way out of bounds\n", count, traps,
                  escapes);
    assert_int_equal(disagreements, 0);
    if (run_is_brief()) return;
    assert_in_range(traps, 1, count / 2);
    assert_in_range(escapes, count / 20, count * 3 / 4);
}

static void every_state_is_judged_rightly(void **state) {
    (void)state;
    compare("exact", 160, false);
}

static void so_is_every_level_whose_bytes_never_repeat(void **state) {
    (void)state;
    compare("counting", 40, true);
}

int main(int argc, char **argv) {
    if (argc > 1) multiple = (unsigned)strtoul(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_state_is_judged_rightly),
        cmocka_unit_test(so_is_every_level_whose_bytes_never_repeat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
