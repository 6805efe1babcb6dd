/* Holds `respawns` and `no_forced_deaths` against a plain exhaustive search, on the random levels
 * of revival.c. `test_softlock_respawn_agreement N` tries N times as many. */
#include "base/text.h"
#include "plain.h"
#include "planted.h"

static const uint32_t masks[] = {0, 1, 2, 4, 5, 6};
static unsigned multiple = 1;

/* The plain search stops at a death, so it is told of one in another field. */
static void observe_through_deaths(const void *state, fh_view *view) {
    foothold_game()->observe(state, view);
    view->room = view->status == FH_DEAD;
    if (view->room) view->status = FH_PLAYING;
}

static bool is_dead(const plain_graph *graph, size_t state) {
    return graph->states.items[state].view.room;
}

/* By state, for free(). */
static bool *can_win(const plain_graph *graph, bool may_die) {
    bool *wins = memory_new(graph->states.count, sizeof *wins);
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = graph->states.count; i--;) {
            const plain_state *state = &graph->states.items[i];
            if (wins[i] || (!may_die && is_dead(graph, i))) continue;
            wins[i] = state->view.status == FH_WON;
            for (size_t edge = 0; edge < state->edge_count; edge++)
                wins[i] |= wins[graph->edges.items[state->first_edge + edge]];
            changed |= wins[i];
        }
    }
    return wins;
}

/* Nothing but the player moves in this game, so to stand still once is to stand for ever. */
static bool stands_safely(const plain_graph *graph, size_t i) {
    const plain_state *state = &graph->states.items[i];
    return state->edge_count && !is_dead(graph, i) && state->view.grounded &&
           graph->edges.items[state->first_edge] == i;
}

typedef enum truth { UNFINISHABLE, NEEDS_DEATH, SOUND, LOST, DOOMED, TRUTHS } truth;

static truth truth_of(const char *level, bool *wins_alive) {
    fh_game game = *foothold_game();
    game.observe = observe_through_deaths;
    plain_graph graph = plain_search(&game, level, masks, COUNT_OF(masks));
    bool *wins = can_win(&graph, true), *alive = can_win(&graph, false), lost = false,
         doomed = false;
    for (size_t i = 0; i < graph.states.count; i++) {
        lost |= !wins[i];
        doomed |= !alive[i] && stands_safely(&graph, i);
    }
    *wins_alive = alive[0];
    truth known = !wins[0]    ? UNFINISHABLE
                  : lost      ? LOST
                  : !alive[0] ? NEEDS_DEATH
                  : doomed    ? DOOMED
                              : SOUND;
    free(wins);
    free(alive);
    plain_free(&graph);
    return known;
}

static void compare(const char *series, unsigned count, const char *counts) {
    count = count * multiple / (run_is_brief() ? 10 : 1);
    text levels = {0};
    for (unsigned i = 0; i < count; i++) text_printf(&levels, "%s-%u,", series, i);
    const char *target = planted_project(TEST_GAME("revival"), scratch_keep(text_take(&levels)),
                                         "respawns = true\n[rules]\nno_forced_deaths = true\n"
                                         "[check]\nbudget = 2M\nwait_seconds = 2");
    const cli_run *run = FOOTHOLD("check", target, "--only", "reach,softlock", "--set", counts);
    unsigned seen[TRUTHS] = {0}, disagreements = 0;
    for (unsigned i = 0; i < count; i++) {
        const char *level = scratch_keep(string_format("%s-%u", series, i));
        bool wins_alive;
        truth known = truth_of(level, &wins_alive);
        seen[known]++;
        const json_t *reach = cli_result(run, "reach", level),
                     *found = cli_result(run, "softlock", level);
        const char *kind = json_text(found, "kind");
        bool right =
            strcmp(json_text(reach, "outcome"), known == UNFINISHABLE ? "fail" : "pass") == 0;
        if (right && known != UNFINISHABLE) {
            bool dies =
                strstr(scratch_read(cli_file(run, json_text(reach, "replay"))), "\nrespawns\n");
            const char *kinds = known == LOST     ? "trapped stranded death-loop"
                                : known == DOOMED ? "doomed"
                                                  : "free";
            right = dies != wins_alive && strstr(kinds, kind);
        }
        if (!right)
            print_error("%s is of sort %d, but reach says %s and softlock %s\n", level, known,
                        json_text(reach, "kind"), kind);
        disagreements += !right;
    }
    print_message("%u cannot be finished, %u need a death, %u are sound, %u can be lost, %u have "
                  "doomed ground\n",
                  seen[UNFINISHABLE], seen[NEEDS_DEATH], seen[SOUND], seen[LOST], seen[DOOMED]);
    assert_int_equal(disagreements, 0);
    for (truth sort = 0; count >= 200 && sort < TRUTHS; sort++) assert_true(seen[sort] > 0);
}

static void every_state_is_judged_rightly(void **state) {
    (void)state;
    compare("exact", 200, "COUNTS=false");
}

static void so_is_a_game_that_counts_ticks_and_deaths(void **state) {
    (void)state;
    compare("counting", 3, "COUNTS=true");
}

int main(int argc, char **argv) {
    if (argc > 1) multiple = (unsigned)strtoul(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_state_is_judged_rightly),
        cmocka_unit_test(so_is_a_game_that_counts_ticks_and_deaths),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
