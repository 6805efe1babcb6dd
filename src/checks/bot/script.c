/* The scripted bot: it holds some buttons, taps others to a beat, and never looks at the screen. */
#include <math.h>

#include "checks/bot/stance.h"
#include "search/atlas.h"

/* It is stuck after this long without getting anywhere new, or this long in all. */
static const double patience_seconds = 20, longest_seconds = 600;

static bool is_somewhere_new(const walker *walk, table *seen) {
    address at = atlas_address(walk, &walk->now);
    uint64_t square = hash_add(hash_add(at.room, (uint64_t)at.column), (uint64_t)at.row);
    return table_add(seen, hash_add(square, at.mode));
}

static bot_run play_once(const field *on, const bot_task *task, luck draws) {
    walker *walk = on->walk;
    double half = task->bot->period_ms / 2000 * walk->tick_hz;
    double beat = luck_unit(&draws) * 2 * half, due = beat + on->sigma * luck_normal(&draws);
    uint32_t patience = walker_ticks_in(walk, patience_seconds + task->bot->period_ms / 500);
    uint32_t longest = walker_ticks_in(walk, longest_seconds), last_news = 0;
    table seen = {0};
    stance now = stance_start(on);
    now.held = task->hold;
    do {
        if (is_somewhere_new(walk, &seen)) last_news = now.tick;
        if (now.tick + 0.5 < due) continue;
        now.held ^= task->tap;
        beat += half;
        due = beat + on->sigma * luck_normal(&draws);
    } while (now.tick - last_news < patience && now.tick < longest && stance_hold(on, &now, 1));
    table_free(&seen);
    return stance_ending(on, &now);
}

void script_play(walker *walk, const bot_task *task, run_list *out) {
    field on = field_open(walk, task->bot);
    for (uint64_t i = 0; i < task->runs && !walk->halt; i++) {
        bot_run run = play_once(&on, task, (luck){.seed = task->seed, .run = i});
        if (walk->halt) {
            LIST_FREE(&run.played);
        } else {
            LIST_PUSH(&out->runs, run);
        }
    }
}
