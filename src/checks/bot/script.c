/* The scripted bot: it holds some buttons, taps others to a beat, and never looks at the screen. */
#include <math.h>

#include "checks/bot/stance.h"
#include "search/core/archive.h"

/* It is stuck after this long without getting anywhere new, or this long in all. */
static const double patience_seconds = 20, longest_seconds = 600;

static bool is_somewhere_new(const struct stepper *stepper, table *seen) {
    address at = archive_address(stepper, &stepper->now);
    uint64_t square = hash_add(hash_add(at.room, (uint64_t)at.column), (uint64_t)at.row);
    return table_add(seen, hash_add(square, at.mode));
}

static bot_run play_once(const field *on, const bot_task *task, luck draws) {
    struct stepper *stepper = on->stepper;
    double half = task->bot->period_ms / 2000 * stepper->tick_hz;
    double beat = luck_unit(&draws) * 2 * half, due = beat + on->sigma * luck_normal(&draws);
    uint32_t patience = stepper_ticks_in(stepper, patience_seconds + task->bot->period_ms / 500);
    uint32_t longest = stepper_ticks_in(stepper, longest_seconds), last_news = 0;
    table seen = {0};
    stance now = stance_start(on);
    now.held = task->hold;
    do {
        if (is_somewhere_new(stepper, &seen)) last_news = now.tick;
        if (now.tick + 0.5 < due) continue;
        now.held ^= task->tap;
        beat += half;
        due = beat + on->sigma * luck_normal(&draws);
    } while (now.tick - last_news < patience && now.tick < longest && stance_hold(on, &now, 1));
    table_free(&seen);
    return stance_ending(on, &now);
}

void script_play(struct stepper *stepper, const bot_task *task, run_list *out) {
    field on = field_open(stepper, task->bot);
    for (uint64_t i = 0; i < task->runs && !stepper->halt; i++) {
        bot_run run = play_once(&on, task, (luck){.seed = task->seed, .run = i});
        if (stepper->halt) {
            LIST_FREE(&run.played);
        } else {
            LIST_PUSH(&out->runs, run);
        }
    }
}
