/* The scripted bot: it holds some buttons, taps others to a beat, and never looks at the screen. */
#include "checks/bot/player.h"
#include "search/core/state_key.h"

static bot_run play_once(const player *bot, noise errors) {
    struct stepper *stepper = bot->stepper;
    double period = bot->task->profile->period_ms / 1000, half = period / 2 * stepper->tick_hz;
    double beat = noise_unit(&errors) * 2 * half, due = beat + bot->sigma * noise_normal(&errors);
    uint32_t patience = stepper_ticks_in(stepper, script_patience_seconds + 2 * period);
    uint32_t longest = stepper_ticks_in(stepper, script_longest_seconds), progressed = 0;
    table visited = {0};
    player_state now = player_start(bot);
    now.held = bot->task->hold;
    do {
        if (table_add(&visited, state_key(stepper, &stepper->now, SITE_RESOLUTION)))
            progressed = now.tick;
        if (now.tick + 0.5 < due) continue;
        now.held ^= bot->task->tap;
        beat += half;
        due = beat + bot->sigma * noise_normal(&errors);
    } while (now.tick - progressed < patience && now.tick < longest && player_hold(bot, &now, 1));
    table_free(&visited);
    return player_finish(bot, &now);
}

void script_play(player *bot, run_list *out) {
    for (uint64_t i = 0; i < bot->task->runs && !bot->stepper->halt; i++)
        LIST_PUSH(&out->runs, play_once(bot, (noise){.seed = bot->task->seed, .run = i}));
}
