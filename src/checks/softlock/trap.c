#include "checks/softlock/trap.h"

#include "checks/check.h"

enum { SETTLING_SECONDS = 4, STRUGGLES = 64, SAME_CELL = 3 /* player sizes */ };

bool trap_settle(struct stepper *stepper) {
    for (uint32_t left = stepper_ticks_in(stepper, SETTLING_SECONDS);
         left && stepper->now.still < 2; left--)
        if (!stepper_step(stepper, stepper->options.masks[0])) return false;
    return true;
}

void trap_describe(struct stepper *stepper, trap *out) {
    target_inputs(stepper->target, &out->route);
    out->flags.at = position_of_view(target_observe(stepper->target));
    bool frozen = true, falling = true;
    for (unsigned i = 0; i < STRUGGLES; i++) {
        uint32_t held = stepper_any_input(stepper);
        for (uint32_t left = stepper_ticks_in(stepper, 0.1); left && stepper_step(stepper, held);
             left--) {
            frozen &= stepper->now.still > 0;
            falling &= stepper->now.dy < 0;
        }
    }
    out->flags.frozen = frozen;
    out->flags.falling = falling;
}

bool trap_is_beside_one(const struct stepper *stepper, const trap_report *report) {
    position here = position_of_view(target_observe(stepper->target));
    for (size_t i = 0; i < report->traps.count; i++) {
        position there = report->traps.items[i].flags.at;
        if (here.room == there.room &&
            stepper_apart(stepper, here.x - there.x, here.y - there.y) < SAME_CELL)
            return true;
    }
    return false;
}

void wire_put_trap_report(text *out, const trap_report *report) {
    WIRE_PUT(out, report->counts);
    WIRE_PUT(out, report->traps.count);
    for (size_t i = 0; i < report->traps.count; i++) {
        const trap *one = &report->traps.items[i];
        WIRE_PUT(out, one->flags);
        wire_put_inputs(out, &one->route);
        wire_put_strings(out, &one->approximated);
    }
}

void wire_get_trap_report(wire *in, trap_report *report) {
    size_t count;
    WIRE_GET(in, report->counts);
    for (WIRE_GET(in, count); count && !in->cut_short; count--) {
        trap one = {0};
        WIRE_GET(in, one.flags);
        wire_get_inputs(in, &one.route);
        wire_get_strings(in, &one.approximated);
        LIST_PUSH(&report->traps, one);
    }
}

void trap_report_free(trap_report *report) {
    for (size_t i = 0; i < report->traps.count; i++) {
        LIST_FREE(&report->traps.items[i].route);
        string_list_free(&report->traps.items[i].approximated);
    }
    LIST_FREE(&report->traps);
}
