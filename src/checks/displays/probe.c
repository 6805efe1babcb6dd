#include "checks/displays/probe.h"

#include <math.h>

#include "run/budget.h"

/* In seconds. The second tap is for a player who cannot act at first. */
static const double first_press = 0.25, second_press = 1.5, long_wait = 8;
static const double hold_seconds = 5, watch_seconds = 2, mash_seconds = 15, most_route = 120;

enum { MOST_FOLLOWERS = 6, MOST_CHORDS = 12, MASHES = 2, MOST_GALLOPS = 6 };

typedef LIST(uint32_t) mask_list;

static void probe_free(probe *one) {
    free(one->name);
    LIST_FREE(&one->script);
}

/* For each button, the fewest buttons that it may be held with. */
static mask_list single_presses(const stage *on) {
    const input_set *allowed = on->level->inputs;
    mask_list presses = {0};
    uint32_t covered = 0;
    for (int size = 1; size <= PROJECT_MOST_BUTTONS; size++) {
        for (size_t i = 0; i < allowed->masks.count; i++) {
            uint32_t mask = allowed->masks.items[i];
            if (__builtin_popcount(mask) != size || !(mask & ~covered)) continue;
            LIST_PUSH(&presses, mask);
            covered |= mask;
        }
    }
    return presses;
}

/* Long enough that a loop which reads input once a frame must see it, on the slowest display. */
static uint32_t tap_ticks(const stage *on) {
    return stage_ticks(on, 0.085) + 2;
}

/* "a tap of jump at 0.25 s". For free(). */
static char *name_press(const stage *on, const char *how, uint32_t held, uint32_t tick) {
    const string_list *buttons = &on->level->game->buttons;
    text name = {0};
    text_printf(&name, "%s", how);
    const char *joint = " ";
    for (size_t i = 0; i < buttons->count; i++) {
        if (!(held >> i & 1)) continue;
        text_printf(&name, "%s%s", joint, buttons->items[i]);
        joint = "+";
    }
    text_printf(&name, " at %.2f s", tick / on->tick_hz);
    return text_take(&name);
}

static probe press(const stage *on, probe_kind kind, uint32_t held, double at, uint32_t ticks) {
    probe made = {.kind = kind, .held = held, .begin = stage_ticks(on, at)};
    bool is_tap = kind == PROBE_TAP || kind == PROBE_BLIP;
    made.name = name_press(on, is_tap ? "a tap of" : "a hold of", held, made.begin);
    inputs_add(&made.script, 0, made.begin);
    inputs_add(&made.script, held, ticks);
    if (is_tap) inputs_add(&made.script, 0, stage_ticks(on, watch_seconds));
    return made;
}

static probe tap_then_hold(const stage *on, uint32_t tapped, uint32_t held) {
    probe made = {.kind = PROBE_SEQUENCE, .held = held};
    uint32_t first = stage_ticks(on, first_press);
    inputs_add(&made.script, 0, first);
    inputs_add(&made.script, tapped, tap_ticks(on));
    inputs_add(&made.script, 0, 2 * tap_ticks(on));
    made.begin = (uint32_t)inputs_ticks(&made.script);
    inputs_add(&made.script, held, stage_ticks(on, watch_seconds));
    char *tap = name_press(on, "a tap of", tapped, first);
    char *hold = name_press(on, "a hold of", held, made.begin);
    made.name = string_format("%s, then %s", tap, hold);
    free(hold);
    free(tap);
    return made;
}

static void add_singles(const stage *on, const mask_list *presses, probe_list *out) {
    for (size_t i = 0; i < presses->count; i++)
        LIST_PUSH(out, press(on, PROBE_HOLD, presses->items[i], first_press,
                             stage_ticks(on, hold_seconds)));
    for (size_t i = 0; i < presses->count; i++) {
        uint32_t held = presses->items[i];
        LIST_PUSH(out, press(on, PROBE_TAP, held, first_press, tap_ticks(on)));
        LIST_PUSH(out, press(on, PROBE_TAP, held, second_press, tap_ticks(on)));
        LIST_PUSH(out, press(on, PROBE_BLIP, held, 2 * first_press, stage_ticks(on, 0.03)));
        LIST_PUSH(out, press(on, PROBE_BLIP, held, second_press, stage_ticks(on, 0.03)));
    }
}

static void add_sequences(const stage *on, const mask_list *presses, probe_list *out) {
    for (size_t held = 0; held < presses->count && held < MOST_FOLLOWERS; held++) {
        for (size_t tapped = 0; tapped < presses->count; tapped++)
            LIST_PUSH(out, tap_then_hold(on, presses->items[tapped], presses->items[held]));
        LIST_PUSH(out, press(on, PROBE_SEQUENCE, presses->items[held], long_wait,
                             stage_ticks(on, hold_seconds)));
    }
    const input_set *allowed = on->level->inputs;
    for (size_t i = 0, chords = 0; i < allowed->masks.count && chords < MOST_CHORDS; i++) {
        uint32_t held = allowed->masks.items[i];
        if (__builtin_popcount(held) != 2) continue;
        LIST_PUSH(out, press(on, PROBE_SEQUENCE, held, first_press, stage_ticks(on, hold_seconds)));
        chords++;
    }
}

/* Its last buttons stay down for a while, as a run on a display may be a little behind. */
static void add_route(const stage *on, probe_list *out) {
    const level_context *level = on->level;
    inputs route = {0};
    inputs_copy(&route, &level->route);
    if (!route.count && level->saved) replay_inputs(level->saved, &route);
    if (route.count) {
        probe made = {.kind = PROBE_ROUTE, .name = string_copy("the level's route")};
        inputs_add_slice(&made.script, &route, 0, stage_ticks(on, most_route));
        inputs_add(&made.script, LIST_LAST(&made.script).held, stage_ticks(on, hold_seconds));
        LIST_PUSH(out, made);
    }
    LIST_FREE(&route);
}

static void add_mashes(const stage *on, probe_list *out) {
    const input_set *allowed = on->level->inputs;
    rng random = {on->level->launch.seed};
    for (int i = 0; i < MASHES && allowed->masks.count; i++) {
        probe made = {.kind = PROBE_MASH, .name = string_copy("random inputs")};
        while (inputs_ticks(&made.script) < stage_ticks(on, mash_seconds)) {
            uint32_t held =
                allowed->masks.items[rng_below(&random, (uint32_t)allowed->masks.count)];
            inputs_add(&made.script, held, tap_ticks(on) + rng_span(&random, stage_ticks(on, 1)));
        }
        LIST_PUSH(out, made);
    }
}

static probe gallop(const stage *on, uint32_t held, uint32_t tapped) {
    probe made = {.kind = PROBE_MASH};
    char *hold = name_press(on, "a hold of", held, 0);
    char *taps = name_press(on, "taps of", tapped, tap_ticks(on));
    made.name = string_format("%s, with %s and after", hold, taps);
    while (inputs_ticks(&made.script) < stage_ticks(on, mash_seconds)) {
        inputs_add(&made.script, held, tap_ticks(on));
        inputs_add(&made.script, held | tapped, 2 * tap_ticks(on));
    }
    free(taps);
    free(hold);
    return made;
}

/* Random inputs stay near the start, and there may be no route. Running and jumping gets far. */
static void add_gallops(stage *on, const mask_list *presses, probe_list *out) {
    uint32_t calm = probe_calm_buttons(on);
    size_t most = out->count + MOST_GALLOPS;
    for (size_t t = 0; t < presses->count; t++) {
        for (size_t h = 0; h < presses->count && out->count < most; h++) {
            uint32_t held = presses->items[h], tapped = presses->items[t];
            if (!(held & ~calm) || tapped & ~calm) continue;
            probe made = gallop(on, held, tapped);
            if (input_set_allows(on->level->inputs, &made.script)) {
                LIST_PUSH(out, made);
            } else {
                probe_free(&made);
            }
        }
    }
}

void probes_make(stage *on, probe_list *out) {
    probe idle = {.kind = PROBE_IDLE, .name = string_copy("no input")};
    inputs_add(&idle.script, 0, stage_ticks(on, long_wait));
    LIST_PUSH(out, idle);
    mask_list presses = single_presses(on);
    /* A script is slow, and what its loop does with each button is known after one level. */
    if (on->level->is_first || !budget_starts_are_dear(&on->level->game->traits.costs)) {
        add_singles(on, &presses, out);
        add_sequences(on, &presses, out);
    }
    add_route(on, out);
    add_mashes(on, out);
    if (!on->level->finished) add_gallops(on, &presses, out);
    LIST_FREE(&presses);
}

void probes_free(probe_list *list) {
    for (size_t i = 0; i < list->count; i++) probe_free(&list->items[i]);
    LIST_FREE(list);
}

void probe_fidget(const stage *on, uint32_t buttons, double seconds, inputs *out) {
    mask_list presses = single_presses(on);
    uint32_t tap = tap_ticks(on);
    for (uint32_t i = 0; (double)i * 3 * tap < seconds * on->tick_hz; i++) {
        inputs_add(out, 0, 2 * tap);
        uint32_t held = presses.count ? presses.items[i % presses.count] : 0;
        inputs_add(out, held & ~buttons ? 0 : held, tap);
    }
    LIST_FREE(&presses);
}

uint32_t probe_calm_buttons(stage *on) {
    mask_list presses = single_presses(on);
    uint32_t calm = 0;
    for (size_t i = 0; i < presses.count; i++) {
        probe tap = press(on, PROBE_TAP, presses.items[i], first_press, tap_ticks(on));
        trace *seen = stage_play(on, &(showing){.script = &tap.script}, 1);
        const sample *last = seen ? &LIST_LAST(&seen->samples) : NULL;
        if (last && last->status == FH_PLAYING &&
            last->value[CHANNEL_X] == seen->samples.items[0].value[CHANNEL_X])
            calm |= tap.held;
        traces_free(seen, 1);
        probe_free(&tap);
    }
    LIST_FREE(&presses);
    return calm;
}

void probe_vary_press(const probe *tried, uint32_t ticks, unsigned count, inputs *out) {
    out->count = 0;
    inputs_add(out, 0, tried->begin);
    for (unsigned i = 0; i < count; i++) {
        inputs_add(out, tried->held, ticks);
        inputs_add(out, 0, 1);
    }
    uint64_t whole = inputs_ticks(&tried->script), used = inputs_ticks(out);
    if (whole > used) inputs_add(out, 0, (uint32_t)(whole - used));
}
