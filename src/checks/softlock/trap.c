#include "checks/softlock/trap.h"

enum { SETTLING_SECONDS = 4, REST_TICKS = 2, SAME_TRAP_DISTANCE = 3 /* player sizes */ };

bool trap_settle(struct stepper *stepper) {
    uint32_t left = stepper_ticks_in(stepper, SETTLING_SECONDS);
    for (unsigned respawns = 0; stepper->now.dead || (left && stepper->now.still < REST_TICKS);) {
        if (stepper->now.dead) {
            if (!death_sit_out(stepper)) return false;
            if (++respawns == 2) break;
        } else {
            if (!stepper_step(stepper, stepper->options.masks[0])) return false;
            left--;
        }
    }
    return true;
}

bool trap_settle_or_stay(struct stepper *stepper) {
    if (!target_respawns(stepper->target)) return trap_settle(stepper);
    checkpoint here = stepper_save(stepper);
    if (!trap_settle(stepper)) stepper_restore(stepper, &here);
    stepper_release(stepper, &here);
    return !stepper->halt;
}

bool trap_rest_after(struct stepper *stepper, const inputs *route) {
    stepper_restore(stepper, &stepper->start);
    return stepper_play(stepper, route) && trap_settle(stepper);
}

bool trap_is_left_to_rules(const coverage_run *run, const pose *at) {
    return at->tainted && run->level->checks & CHECK_SET(CHECK_RULES);
}

bool trap_is_new(const coverage_run *run, trap_report *report) {
    const struct stepper *stepper = &run->explorer.stepper;
    if (trap_is_left_to_rules(run, &stepper->now)) {
        report->counts.left_to_rules = true;
        return false;
    }
    position here = position_of_view(target_observe(stepper->target));
    for (size_t i = 0; i < report->traps.count; i++) {
        position there = report->traps.items[i].facts.at;
        if (here.room == there.room &&
            stepper_apart(stepper, here.x - there.x, here.y - there.y) < SAME_TRAP_DISTANCE)
            return false;
    }
    return true;
}

void trap_locate(const struct stepper *stepper, trap *found) {
    target_inputs(stepper->target, &found->route);
    found->facts.at = position_of_view(target_observe(stepper->target));
}

uint64_t trap_limit_ticks(struct stepper *stepper, uint64_t ticks) {
    uint64_t whole = stepper->last_tick, half = stepper_ticks_left(stepper) / 2;
    stepper_extend(stepper, ticks < half ? ticks : half);
    return whole;
}

void trap_lift_limit(struct stepper *stepper, uint64_t whole) {
    stepper->last_tick = whole;
    stepper->halt = HALT_NONE;
}
