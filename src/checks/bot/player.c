#include "checks/bot/player.h"

#include <math.h>

static position position_now(const struct stepper *stepper) {
    return (position){true, stepper->now.x, stepper_y_of(stepper, stepper->now.height),
                      stepper->now.room};
}

player_state player_start(const player *bot) {
    stepper_restore(bot->stepper, &bot->stepper->start);
    player_state start = {.status = target_observe(bot->stepper->target)->status,
                          .alive = position_now(bot->stepper)};
    if (bot->stepper->now.grounded) start.footing = start.alive;
    return start;
}

static void note_progress(const player *bot, player_state *now, const pose *at) {
    const waypoint *all = bot->path.waypoints.items;
    for (uint32_t i = now->reached + 1; all && i <= all[now->reached].farthest; i++)
        if (all[i].kind != WAYPOINT_WIN && all[i].fatal == (now->status == FH_DEAD) &&
            waypoint_contains(&all[i], at)) {
            now->reached = i;
            now->since_reached = 0;
            return;
        }
}

static bool landed_on_same_ledge(const player *bot, const player_state *now) {
    const waypoint *all = bot->path.waypoints.items;
    if (!all || fabs(now->alive.y - now->footing.y) >= bot->stepper->unit_y) return false;
    for (uint32_t i = now->reached ? now->reached - 1 : 0; i <= all[now->reached].farthest; i++)
        if (all[i].kind == WAYPOINT_GROUND && waypoint_contains(&all[i], &bot->stepper->now) &&
            now->footing.x >= all[i].left && now->footing.x <= all[i].right)
            return true;
    return false;
}

static void note_footing(const player *bot, player_state *now) {
    if (!bot->stepper->now.grounded) {
        if (now->hopped && now->grounded && now->grounded <= BOUNCE_TICKS) now->bounces++;
        now->grounded = 0;
        return;
    }
    if (!now->grounded++ && now->footing.known && now->tick > now->footing_tick + 1) {
        now->hopped = landed_on_same_ledge(bot, now);
        now->hops += now->hopped;
        if (now->hopped && now->footing_tick < now->hop_began) now->hop_began = now->footing_tick;
    }
    now->footing = now->alive;
    now->footing_tick = now->tick;
}

bool player_hold(const player *bot, player_state *now, uint32_t ticks) {
    struct stepper *stepper = bot->stepper;
    for (; ticks && now->status == FH_PLAYING; ticks--) {
        pose before = stepper->now;
        if (!stepper_step(stepper, now->held) && stepper->halt) break;
        now->status = stepper->view->status;
        now->tick++;
        now->since_reached++;
        note_progress(bot, now, now->status == FH_DEAD ? &before : &stepper->now);
        if (now->status == FH_DEAD) break;
        now->alive = position_now(stepper);
        note_footing(bot, now);
    }
    return now->status == FH_PLAYING && !stepper->halt;
}

bool player_change(const player *bot, player_state *now, uint32_t held) {
    uint32_t most = (uint32_t)bot->task->profile->presses_per_second;
    uint32_t presses = (uint32_t)__builtin_popcount(held & ~now->held);
    if (presses > most) presses = most;
    uint32_t free_at = presses ? now->free_at[(now->next_press + presses - 1) % most] : 0;
    if (free_at > now->tick && !player_hold(bot, now, free_at - now->tick)) return false;
    for (; presses; presses--) {
        now->free_at[now->next_press] = now->tick + bot->second;
        now->next_press = (now->next_press + 1) % most;
    }
    if (held != now->held) now->changed_at = now->tick;
    now->held = held;
    return now->status == FH_PLAYING;
}

void player_save(const player *bot, player_state *saved, const player_state *now) {
    stepper_release(bot->stepper, &saved->at);
    *saved = *now;
    saved->at = stepper_save(bot->stepper);
}

player_state player_restore(const player *bot, const player_state *saved) {
    stepper_restore(bot->stepper, &saved->at);
    player_state now = *saved;
    now.at.state = NULL;
    return now;
}

bot_run player_finish(const player *bot, const player_state *now) {
    bot_run run = {.end = now->status};
    target_inputs(bot->stepper->target, &run.played);
    bool took_off = now->footing.known && now->tick - now->footing_tick <=
                                              stepper_ticks_in(bot->stepper, takeoff_seconds);
    if (run.end != FH_WON) run.obstacle = took_off ? now->footing : now->alive;
    return run;
}
