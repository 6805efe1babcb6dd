/* Holds `targets` against a plain exhaustive search, on the random levels of hoard.c.
 * `test_targets_agreement N` tries N times as many. */
#include "base/text.h"
#include "plain.h"
#include "planted.h"

enum { THINGS = 3 };

typedef enum fate { UNTAKEN, STRANDS, HAD, FATES } fate;

static unsigned multiple = 1;
static fh_target things[THINGS];

/* The plain search keeps views, so this puts what has been taken in the mode. */
static void observe_taken(const void *state, fh_view *view) {
    foothold_game()->observe(state, view);
    foothold_game()->targets(state, things, THINGS);
    view->mode = 0;
    for (size_t i = 0; i < THINGS; i++) view->mode |= (uint64_t)things[i].taken << i;
}

/* False if the level cannot be finished. */
static bool truth_of(const char *level, fate fates[THINGS]) {
    static const uint32_t masks[] = {0, 1, 2, 4, 5, 6};
    fh_game game = *foothold_game();
    game.observe = observe_taken;
    plain_graph graph = plain_search(&game, level, masks, COUNT_OF(masks));
    for (size_t at = 0; at < graph.states.count; at++) {
        const fh_view *view = &graph.states.items[at].view;
        for (size_t i = 0; i < THINGS; i++)
            if (view->mode >> i & 1 && fates[i] != HAD)
                fates[i] = view->status == FH_WON ? HAD : STRANDS;
    }
    bool finishable = graph.finishable;
    plain_free(&graph);
    return finishable;
}

/* The kind of the result about this target, or "had" if there is none. */
static const char *kind_of(const cli_run *run, const char *level, const char *name) {
    const json_t *all = json_object_get(run->json, "results");
    for (size_t i = 0; i < json_array_size(all); i++) {
        const json_t *result = json_array_get(all, i);
        const char *target = json_string_value(json_object_get(result, "target"));
        if (strcmp(json_text(result, "check"), "targets") != 0 ||
            strcmp(json_text(result, "level"), level) != 0)
            continue;
        if (target ? strcmp(target, name) == 0 : strcmp(json_text(result, "outcome"), "pass") != 0)
            return json_text(result, "kind");
    }
    return "had";
}

static void compare(const char *series, unsigned count, bool engine, const char *setting) {
    count = count * multiple / (run_is_brief() ? 10 : 1);
    string_list levels = {0};
    text listed = {0};
    fate(*fates)[THINGS] = memory_new(count + 1, sizeof *fates);
    for (unsigned i = 0; levels.count < count; i++) {
        const char *level = scratch_keep(string_format("%s-%u", series, i));
        memset(fates[levels.count], 0, sizeof *fates);
        if (!truth_of(level, fates[levels.count])) continue;
        string_list_add(&levels, level);
        text_printf(&listed, "%s,", level);
    }
    const char *project = planted_project(TEST_GAME("hoard"), scratch_keep(text_take(&listed)),
                                          "[check]\nbudget = 6M\nwait_seconds = 2");
    const cli_run *run =
        cli_wait(cli_start(WORDS("check", project, "--only", "reach,targets", "--set", setting),
                           engine ? QUICK_ENGINE : (cli_options){0}));
    static const char *const kinds[FATES] = {"impossible", "stranded", "had"};
    unsigned seen[FATES] = {0}, disagreements = 0;
    for (size_t at = 0; at < levels.count; at++) {
        for (size_t i = 0; i < THINGS; i++) {
            fate truth = fates[at][i];
            const char *kind = kind_of(run, levels.items[at], things[i].name);
            seen[truth]++;
            if (strcmp(kind, kinds[truth]) == 0) continue;
            if (truth == UNTAKEN && strcmp(kind, "blocked") == 0) continue;
            print_error("%s: %s is %s, not %s\n", levels.items[at], things[i].name, kinds[truth],
                        kind);
            disagreements++;
        }
    }
    print_message("%u cannot be taken, %u strand, %u can be had\n", seen[UNTAKEN], seen[STRANDS],
                  seen[HAD]);
    assert_int_equal(disagreements, 0);
    if (count >= 40) assert_true(seen[UNTAKEN] && seen[STRANDS] && seen[HAD]);
    free(fates);
    string_list_free(&levels);
}

static void a_list_that_is_read_on_every_tick(void **state) {
    (void)state;
    compare("marked", 16, false, "SHRINKS=false");
}

static void a_list_that_shrinks_and_is_read_seldom(void **state) {
    (void)state;
    compare("shrinking", 4, true, "SHRINKS=true");
}

int main(int argc, char **argv) {
    if (argc > 1) multiple = (unsigned)strtoul(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_list_that_is_read_on_every_tick),
        cmocka_unit_test(a_list_that_shrinks_and_is_read_seldom),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
