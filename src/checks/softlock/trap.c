#include "checks/softlock/trap.h"

#include "checks/subject.h"

enum { SETTLING_SECONDS = 4, STRUGGLES = 64, SAME_PLACE = 3 /* player sizes */ };

bool trap_settle(walker *walk) {
    for (uint32_t left = walker_ticks_in(walk, SETTLING_SECONDS); left && walk->now.still < 2;
         left--)
        if (!walker_step(walk, walk->options.masks[0])) return false;
    return true;
}

void trap_describe(walker *walk, trap *out) {
    host_inputs(walk->host, &out->route);
    out->facts.at = position_of_view(host_observe(walk->host));
    bool frozen = true, falling = true;
    for (unsigned i = 0; i < STRUGGLES; i++) {
        uint32_t held = walker_any_input(walk);
        for (uint32_t left = walker_ticks_in(walk, 0.1); left && walker_step(walk, held); left--) {
            frozen &= walk->now.still > 0;
            falling &= walk->now.dy < 0;
        }
    }
    out->facts.frozen = frozen;
    out->facts.falling = falling;
}

bool trap_is_beside_one(const walker *walk, const trap_report *report) {
    position here = position_of_view(host_observe(walk->host));
    for (size_t i = 0; i < report->traps.count; i++) {
        position there = report->traps.items[i].facts.at;
        if (here.room == there.room &&
            walker_apart(walk, here.x - there.x, here.y - there.y) < SAME_PLACE)
            return true;
    }
    return false;
}

void wire_put_trap_report(text *out, const trap_report *report) {
    WIRE_PUT(out, report->counts);
    WIRE_PUT(out, report->traps.count);
    for (size_t i = 0; i < report->traps.count; i++) {
        const trap *one = &report->traps.items[i];
        WIRE_PUT(out, one->facts);
        wire_put_inputs(out, &one->route);
        wire_put_strings(out, &one->approximated);
    }
}

void wire_get_trap_report(wire *in, trap_report *report) {
    size_t count;
    WIRE_GET(in, report->counts);
    for (WIRE_GET(in, count); count && !in->cut_short; count--) {
        trap one = {0};
        WIRE_GET(in, one.facts);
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
