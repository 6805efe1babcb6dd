#include "checks/bot/stance.h"

#include <math.h>

/* A run that ends within this long of leaving the ground is put down to that take-off. */
static const double leap_seconds = 3;

enum { BOUNCE_TICKS = 2 };

field field_open(struct stepper *stepper, const bot_profile *bot) {
    return (field){.stepper = stepper,
                   .sigma = bot->timing_ms / 1000 * stepper->tick_hz,
                   .reaction = stepper_ticks_in(stepper, bot->reaction_ms / 1000),
                   .second = (uint32_t)ceil(fmin(stepper->tick_hz, 1e6)),
                   .landing = course_landing_ticks(stepper),
                   .most_presses = (uint32_t)bot->presses_per_second};
}

static position position_now(const struct stepper *stepper) {
    return (position){true, stepper->now.x, stepper_y_of(stepper, stepper->now.height),
                      stepper->now.room};
}

stance stance_start(const field *on) {
    stepper_restore(on->stepper, &on->stepper->start);
    stance start = {.status = target_observe(on->stepper->target)->status};
    start.alive = position_now(on->stepper);
    if (on->stepper->now.grounded) start.footing = start.alive;
    return start;
}

static void note_progress(const field *on, stance *now, const pose *at) {
    const station *all = on->way.stations.items;
    for (uint32_t i = now->reached + 1; i <= all[now->reached].farthest; i++) {
        if (all[i].kind == STATION_WIN || all[i].fatal != (now->status == FH_DEAD) ||
            !station_holds(&all[i], at))
            continue;
        now->reached = i;
        now->settled = 0;
        return;
    }
}

/* For a player who has just landed. */
static bool is_idle_hop(const field *on, const stance *now) {
    if (!on->way.stations.count || fabs(now->alive.y - now->footing.y) >= on->stepper->unit_y)
        return false;
    const station *all = on->way.stations.items;
    for (uint32_t i = now->reached ? now->reached - 1 : 0; i <= all[now->reached].farthest; i++)
        if (all[i].kind == STATION_GROUND && station_holds(&all[i], &on->stepper->now) &&
            now->footing.x >= all[i].left && now->footing.x <= all[i].right)
            return true;
    return false;
}

static void note_footing(const field *on, stance *now) {
    if (!on->stepper->now.grounded) {
        if (now->hopped && now->grounded && now->grounded <= BOUNCE_TICKS) now->bounces++;
        now->grounded = 0;
        return;
    }
    if (!now->grounded++ && now->footing.known && now->tick > now->footing_tick + 1) {
        now->hopped = is_idle_hop(on, now);
        now->idle_hops += now->hopped;
        if (now->hopped && now->footing_tick < now->hop_began) now->hop_began = now->footing_tick;
    }
    now->footing = now->alive;
    now->footing_tick = now->tick;
}

bool stance_hold(const field *on, stance *now, uint32_t ticks) {
    struct stepper *stepper = on->stepper;
    for (; ticks && now->status == FH_PLAYING; ticks--) {
        pose before = stepper->now;
        stepper_step(stepper, now->held);
        if (stepper->halt == HALT_BUDGET) return false;
        stepper->halt = HALT_NONE;
        now->status = stepper->view->status;
        now->tick++;
        now->settled++;
        bool died = now->status == FH_DEAD;
        if (on->way.stations.count) note_progress(on, now, died ? &before : &stepper->now);
        if (died) break;
        now->alive = position_now(stepper);
        note_footing(on, now);
    }
    return now->status == FH_PLAYING && !stepper->halt;
}

bool stance_change(const field *on, stance *now, uint32_t held) {
    uint32_t presses = (uint32_t)__builtin_popcount(held & ~now->held);
    if (presses > on->most_presses) presses = on->most_presses;
    if (presses) {
        uint32_t free_at = now->free_at[(now->next_press + presses - 1) % on->most_presses];
        if (free_at > now->tick && !stance_hold(on, now, free_at - now->tick)) return false;
    }
    for (; presses; presses--) {
        now->free_at[now->next_press] = now->tick + on->second;
        now->next_press = (now->next_press + 1) % on->most_presses;
    }
    if (held != now->held) now->changed_at = now->tick;
    now->held = held;
    return now->status == FH_PLAYING;
}

void stance_keep(const field *on, stance *kept, const stance *now) {
    stance_release(on, kept);
    *kept = *now;
    kept->at = stepper_save(on->stepper);
}

stance stance_resume(const field *on, const stance *kept) {
    stepper_restore(on->stepper, &kept->at);
    stance now = *kept;
    now.at.state = NULL;
    return now;
}

void stance_release(const field *on, stance *kept) {
    stepper_release(on->stepper, &kept->at);
}

bot_run stance_ending(const field *on, const stance *now) {
    bot_run run = {.ticks = now->tick, .end = RUN_WON};
    target_inputs(on->stepper->target, &run.played);
    if (now->status == FH_WON) return run;
    run.end = now->status == FH_DEAD ? RUN_DIED : RUN_STUCK;
    bool leapt = now->footing.known &&
                 now->tick - now->footing_tick <= stepper_ticks_in(on->stepper, leap_seconds);
    run.obstacle = leapt ? now->footing : now->alive;
    return run;
}
