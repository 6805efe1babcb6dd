/* Confirms a trap, sees what kind it is, and puts that in words. */
#include <inttypes.h>

#include "checks/doctor/doctor.h"
#include "checks/softlock/escape.h"
#include "checks/softlock/trap.h"
#include "result/json.h"
#include "search/core/rollout.h"

enum {
    CONFIRM_DIVISOR = 32, /* of the allowance, for the search that confirms a trap */
    LOOP_LIVES = 16,      /* in a death loop, so many tries all die */
    LOOP_SECONDS = 5,     /* within this */
    RANDOM_HOLDS = 64     /* random inputs that show how a trap holds the player */
};

static const double hold_seconds = 0.1;

typedef struct confirmation {
    const level_context *level;
    const trap *found;

    /* What a cold start saw. */
    bool trapped;
    bool frozen;  /* no button moves the player */
    bool falling; /* and it never comes to rest */
    position no_return;
    last_death death;    /* of the route */
    uint32_t loop_ticks; /* in a death loop, the longest that the player lived after that; else 0 */
    bool can_die;        /* in a game that respawns */
} confirmation;

/* Tries doing nothing, and random play, from the respawn that follows the route's last death. */
static uint32_t measure_loop(struct stepper *stepper, const inputs *route,
                             const last_death *death) {
    stepper_restore(stepper, &stepper->start);
    if (!death->respawn_tick || !stepper_play_slice(stepper, route, 0, death->respawn_tick))
        return 0;
    checkpoint respawn = stepper_save(stepper);
    uint32_t longest = 0, most = stepper_ticks_in(stepper, LOOP_SECONDS);
    for (unsigned i = 0; i < LOOP_LIVES && longest < most; i++) {
        stepper_restore(stepper, &respawn);
        uint64_t style = rng_next(&stepper->random);
        input_run run = {stepper->options.masks[0], i ? 0 : UINT32_MAX};
        uint32_t ticks = 1;
        for (; ticks < most; ticks++, run.ticks--) {
            if (!run.ticks) run = style_next(stepper, style);
            if (!stepper_step(stepper, run.held) || stepper->now.dead) break;
        }
        if (ticks > longest) longest = ticks;
    }
    stepper_release(stepper, &respawn);
    return longest < most ? longest : 0;
}

/* Plays the trap's route, and makes a brief search from its end. */
static void confirm_job(struct target *target, const void *context) {
    confirmation seen = *(const confirmation *)context;
    const inputs *route = &seen.found->route;
    uint32_t no_return = seen.found->facts.no_return_tick;
    search_options options = level_search_options(seen.level);
    options.stepper.budget = UINT64_MAX;
    struct explorer explorer = {0};
    struct stepper *stepper = &explorer.stepper;
    stepper_open(stepper, target, &options.stepper);
    escaper escape = {.explorer = &explorer,
                      .options = &options,
                      .asked = seen.found->facts.asked,
                      .strict = true};
    if (seen.level->finished) known_route_learn(&escape.route, stepper, &seen.level->route);
    stepper_restore(stepper, &stepper->start);
    seen.trapped = stepper_play_slice(stepper, route, 0, no_return) &&
                   !known_route_holds(&escape.route, target);
    seen.no_return = position_of_view(target_observe(target));
    seen.trapped = seen.trapped && stepper_play_slice(stepper, route, no_return, UINT64_MAX);
    if (seen.trapped) {
        checkpoint end = stepper_save(stepper);
        uint32_t deaths = stepper->life->deaths;
        seen.frozen = seen.falling = true;
        for (unsigned i = 0; i < RANDOM_HOLDS; i++) {
            uint32_t held = stepper_any_input(stepper);
            for (uint32_t left = stepper_ticks_in(stepper, hold_seconds);
                 left && stepper_step(stepper, held); left--) {
                seen.frozen &= stepper->now.still > 0;
                seen.falling &= stepper->now.dy < 0;
            }
        }
        seen.can_die = stepper->life->deaths > deaths;
        uint64_t ticks = coverage_allowance(seen.level) / CONFIRM_DIVISOR;
        seen.trapped = escape_by_search(&escape, &end, ticks, false, NULL) != VERDICT_FOUND;
        seen.can_die |= escape.met_death;
        stepper_release(stepper, &end);
    }
    if (seen.trapped && target_respawns(target) && escape.asked != CAN_WIN_ALIVE) {
        death_trace(stepper, route, &seen.death);
        seen.loop_ticks = measure_loop(stepper, route, &seen.death);
    }
    escaper_free(&escape);
    explorer_close(&explorer);
    text reply = {0};
    WIRE_PUT(&reply, seen);
    worker_reply(&reply);
}

static void blame_death(const confirmation *seen, struct result *result) {
    const last_death *death = &seen->death;
    result->at = death->respawn;
    char *died = position_describe(death->at), *respawn = position_describe(death->respawn);
    if (seen->loop_ticks) {
        result_judge(result, OUTCOME_FAIL, "death-loop",
                     "the player respawns at %s and dies again within %s, over and over", respawn,
                     level_seconds(seen->level, seen->loop_ticks).digits);
    } else {
        result_judge(result, OUTCOME_FAIL, "stranded",
                     "after dying at %s and respawning at %s, the player can no longer win", died,
                     respawn);
        if (death->before.mode != death->mode_after)
            result_note(result, "that death changes view.mode from %" PRIu64 " to %" PRIu64,
                        death->before.mode, death->mode_after);
        result_note(result, "look for what the level needs and a respawn does not put back, such "
                            "as a key, a door or a lift");
    }
    free(died);
    free(respawn);
}

static void fail(const confirmation *seen, struct result *result) {
    const trap *found = seen->found;
    position no_return = seen->no_return;
    uint32_t tick = found->facts.no_return_tick;
    /* An endless fall has no resting place, so it is put where it begins. */
    if (seen->falling && no_return.known) result->at = no_return;
    char *where = position_describe(result->at), *no_return_at = position_describe(no_return);
    if (found->facts.asked == CAN_WIN_ALIVE) {
        result_judge(
            result, OUTCOME_FAIL, "doomed",
            "the player stands safely at %s, but from there can only die (no_forced_deaths)",
            where);
    } else if (seen->death.respawn_tick && (seen->death.respawn_tick >= tick || seen->loop_ticks)) {
        blame_death(seen, result);
    } else if (seen->can_die) {
        result_judge(result, OUTCOME_FAIL, "trapped",
                     "the player can no longer win from %s, and dying does not help", where);
    } else {
        result_judge(result, OUTCOME_FAIL, "trapped", "the player can neither win nor die %s %s",
                     seen->frozen    ? "and cannot move, at"
                     : seen->falling ? "and falls for ever from"
                                     : "from",
                     where);
    }
    result_note(result, "the point of no return is tick %" PRIu32 " (%s) of the replay, at %s",
                tick, level_seconds(seen->level, tick).digits, no_return_at);
    result_detail(result, "no_return",
                  json_pack("{sI so so sI}", "tick", (json_int_t)tick, "x",
                            json_of_figure(no_return.x), "y", json_of_figure(no_return.y), "room",
                            (json_int_t)no_return.room));
    result_detail(result, "proved", json_boolean(found->facts.verdict == VERDICT_EXHAUSTED));
    if (found->facts.precision != PRECISION_EXACT)
        result_approximate(result, "the point of no return: %s",
                           found->facts.precision == PRECISION_ROUGH
                               ? "the budget ended before it was found, so it may be far earlier"
                               : "found by shorter searches, so it may be later");
    free(where);
    free(no_return_at);
}

void trap_judge(level_context *level, const trap *found, struct result *result) {
    replay shown = {0};
    bool lived = level_record(level, START_WARM, &found->route, &shown, result);
    if (lived) result->at = found->facts.at.known ? found->facts.at : position_at_end(&shown);
    replay_free(&shown);
    if (!lived) return;
    result_approximate(result, "inputs: %s", level->inputs->description);
    string_list_append(&result->approximated, &found->approximated);

    const char *way = found->facts.asked == CAN_WIN_ALIVE ? "win without dying"
                      : level->launch.respawns            ? "win"
                                                          : "win or die";
    if (found->facts.verdict == VERDICT_BUDGET || found->facts.verdict == VERDICT_MEMORY) {
        bool ticks = found->facts.verdict == VERDICT_BUDGET;
        char *where = position_describe(result->at);
        result_judge(result, OUTCOME_UNKNOWN, ticks ? "budget" : "memory",
                     "no way to %s was found from %s, but the search did not end (raise %s)", way,
                     where, ticks ? "--budget" : "memory_mb");
        free(where);
        return;
    }
    if (found->facts.doubted) {
        char *where = position_describe(result->at);
        result_judge(result, OUTCOME_UNKNOWN, "unconfirmed",
                     "no way to %s was found from %s, but the search also misses the way "
                     "that is known to win; report what opens that way in view.mode",
                     way, where);
        free(where);
        return;
    }
    bool proved = found->facts.verdict == VERDICT_EXHAUSTED;
    confirmation seen = {.level = level, .found = found};
    text reply = {0};
    if (!(proved ? doctor_vouches_for_proof : doctor_vouches)(level, result) ||
        !level_work(level, START_COLD, confirm_job, &seen, &reply, result))
        return;
    wire in = wire_open(&reply);
    WIRE_GET(&in, seen);
    LIST_FREE(&reply);
    if (seen.trapped) {
        fail(&seen, result);
    } else {
        result_judge(result, OUTCOME_UNKNOWN, "unconfirmed",
                     "the search found no way out of a state, but a fresh process that played the "
                     "same inputs did");
    }
}
